// The Sailfin grammar. `tree-sitter generate` turns it into src/parser.c.

// Binary operators, loosest first.
const BINARY_LEVELS = [
  ['..'], ['||'], ['&&'], ['|'], ['^'], ['&'], ['==', '!='],
  ['<', '<=', '>', '>='], ['<<', '>>'], ['+', '-'], ['*', '/', '%'],
];

const PREC = { binary: 1, unary: 1 + BINARY_LEVELS.length };

// Sailfin reserves no word. These are the keywords that may stand where a name
// can too; anywhere else the lexer already reads a keyword as a name.
const SOFT_KEYWORDS = ['routine', 'parallel', 'channel', 'with', 'case', 'unsafe'];

const separated = (separator, rule) => seq(rule, repeat(seq(separator, rule)));
const list = (open, rule, close) => seq(open, optional(seq(separated(',', rule), optional(','))), close);

export default grammar({
  name: 'sailfin',

  word: $ => $.identifier,
  extras: $ => [/[\s\uFEFF]/, $.comment],
  supertypes: $ => [$._declaration, $._pattern],
  inline: $ => [$._name, $._type_name, $._field_name, $._signature],

  conflicts: $ => [
    // `a {` is a literal or a head and its block; `a <` a comparison or type arguments.
    [$._primary, $._literal_path],
    [$._primary, $.generic_name],
    [$._cast_type, $._cast_generic_type],
    // `a ?` propagates an error or starts a conditional.
    [$._operand, $.propagate_expression],
    [$._primary, $.channel_expression],
    [$.block, $.field_initializers],
  ],

  rules: {
    source_file: $ => repeat(choice($.import_declaration, $.export_declaration, $._declaration)),

    // Modules

    import_declaration: $ => seq('import', $.specifiers, 'from', field('source', $._plain_string), optional(';')),
    export_declaration: $ => seq('export', choice(
      seq($.specifiers, optional(seq('from', field('source', $._plain_string))), ';'),
      $._declaration,
    )),
    specifiers: $ => list('{', $.specifier, '}'),
    specifier: $ => seq(field('name', $.identifier), optional(seq('as', field('alias', $.identifier)))),

    // Declarations

    _declaration: $ => choice(
      $.function_declaration,
      $.extern_function,
      $.extern_variable,
      $.struct_declaration,
      $.enum_declaration,
      $.interface_declaration,
      $.type_alias,
      $.global_declaration,
      $.test_declaration,
    ),

    decorator: $ => seq('@', field('name', $.identifier),
      optional(list('(', choice($.field_initializer, $._expression), ')'))),

    function_declaration: $ => seq(repeat($.decorator), optional(choice('unsafe', 'async')),
      $._signature, field('body', $.block)),
    _signature: $ => seq('fn', field('name', $.identifier), optional($.type_parameters),
      field('parameters', $.parameters), optional($._result_and_effects)),
    _result_and_effects: $ => choice(
      seq($._result, optional($.effects)),
      seq($.effects, optional($._result)),
    ),
    _result: $ => seq('->', field('result', $._type)),
    parameters: $ => list('(', $.parameter, ')'),
    parameter: $ => seq(optional('mut'), field('name', $.identifier), optional($._annotation), optional($._initializer)),
    _annotation: $ => seq(':', field('type', $._type)),
    _initializer: $ => seq('=', field('value', $._expression)),
    type_parameters: $ => list('<', $.type_parameter, '>'),
    type_parameter: $ => seq(field('name', $._type_name), optional(seq(':', separated('+', field('bound', $._type))))),
    effects: $ => seq('!', list('[', $.effect, ']')),
    effect: $ => separated('.', $.identifier),

    extern_function: $ => seq(repeat($.decorator), optional('unsafe'), 'extern', $._signature, ';'),
    extern_variable: $ => seq(repeat($.decorator), optional('unsafe'), 'extern', 'var',
      field('name', $.identifier), $._annotation, optional($._initializer), ';'),

    struct_declaration: $ => seq(repeat($.decorator), 'struct', field('name', $._type_name),
      optional($.type_parameters), optional($.implements_clause), field('body', $.members)),
    implements_clause: $ => seq('implements', separated(',', $._type), optional(',')),
    members: $ => seq('{',
      repeat(choice(seq($.field_declaration, choice(';', ',')), $.function_declaration)),
      optional($.field_declaration), '}'),
    field_declaration: $ => seq(optional('mut'),
      field('name', alias(choice($.identifier, 'unsafe', 'async'), $.field_identifier)), $._annotation),

    enum_declaration: $ => seq(repeat($.decorator), 'enum', field('name', $._type_name),
      optional($.type_parameters), field('body', $.variants)),
    variants: $ => seq('{', repeat(seq($.variant, optional(';'), optional(','))), '}'),
    variant: $ => seq(field('name', $.identifier), optional($.members)),

    interface_declaration: $ => seq(repeat($.decorator), 'interface', field('name', $._type_name),
      optional($.type_parameters), field('body', $.method_signatures)),
    method_signatures: $ => seq('{', repeat($.method_signature), '}'),
    method_signature: $ => seq(optional('async'), $._signature, optional(';')),

    type_alias: $ => seq(repeat($.decorator), 'type', field('name', $._type_name),
      optional($.type_parameters), '=', field('type', $._type), ';'),

    global_declaration: $ => seq(repeat($.decorator), optional('thread_local'), $._binding, ';'),
    _binding: $ => seq('let', optional('mut'), field('name', $.identifier), optional($._annotation), optional($._initializer)),

    test_declaration: $ => seq(repeat($.decorator),
      choice(
        seq('test', field('name', choice($._plain_string, $.identifier))),
        'before_each', 'after_each', 'before_all', 'after_all',
      ),
      optional($.effects), field('body', $.block)),

    // Statements

    block: $ => seq('{', repeat($._statement), optional($._simple_statement), '}'),
    _statement: $ => choice(
      seq($._simple_statement, ';'),
      $._compound_statement,
      $.break_statement,
      $.continue_statement,
      $.function_declaration,
      ';',
    ),
    _simple_statement: $ => choice(
      $.let_statement,
      $.return_statement,
      $.throw_statement,
      $.assert_statement,
      $.expression_statement,
    ),
    _compound_statement: $ => choice(
      $.block,
      $.if_statement,
      $.match_statement,
      $.try_statement,
      $.loop_statement,
      $.while_statement,
      $.for_statement,
      $.routine_statement,
      $.with_statement,
      $.unsafe_statement,
    ),

    let_statement: $ => $._binding,
    return_statement: $ => prec.right(seq('return', optional($._expression))),
    throw_statement: $ => seq('throw', $._expression),
    assert_statement: $ => seq('assert', $._expression),
    expression_statement: $ => $._expression,
    break_statement: _ => 'break',
    continue_statement: _ => 'continue',

    if_statement: $ => seq('if', field('condition', $._expression), field('consequence', $.block),
      optional(seq('else', field('alternative', choice($.if_statement, $.block))))),
    try_statement: $ => seq('try', field('body', $.block), optional($.catch_clause), optional($.finally_clause)),
    catch_clause: $ => seq('catch',
      optional(choice(seq('(', field('name', $.identifier), ')'), field('name', $.identifier))), field('body', $.block)),
    finally_clause: $ => seq('finally', field('body', $.block)),
    loop_statement: $ => seq('loop', field('body', $.block)),
    while_statement: $ => seq('while', field('condition', $._expression), field('body', $.block)),
    for_statement: $ => seq('for', field('name', $.identifier), 'in', field('value', $._expression), field('body', $.block)),
    routine_statement: $ => prec(1, seq('routine', field('body', $.block))),
    with_statement: $ => prec(1, seq('with', separated(',', $._expression), field('body', $.block))),
    unsafe_statement: $ => prec(1, seq('unsafe', field('body', $.block))),

    match_statement: $ => seq('match', field('value', $._expression), field('body', $.match_arms)),
    match_arms: $ => seq('{', repeat(seq($.match_arm, optional(';'), optional(','))), '}'),
    match_arm: $ => seq(optional('case'), field('pattern', $._pattern), optional(seq('if', field('guard', $._expression))),
      choice('=>', ':', '->'), field('body', choice($.block, $.return_statement, $._expression))),

    // Patterns

    _pattern: $ => choice($.wildcard, $.literal_pattern, $.path_pattern),
    wildcard: _ => '_',
    literal_pattern: $ => choice(seq(optional('-'), $.number), $._plain_string, $.boolean, $.null),
    path_pattern: $ => seq(separated('.', $.identifier), optional(list('{', $.field_pattern, '}'))),
    field_pattern: $ => seq(field('name', $._field_name), optional(seq(':', $._pattern))),

    // Expressions

    _expression: $ => choice(
      $._operand,
      $.conditional_expression,
      $.assignment_expression,
      alias($._arrow_lambda, $.lambda),
      alias($._spawned_arrow_lambda, $.unary_expression),
    ),
    _spawned_arrow_lambda: $ => seq(field('operator', 'spawn'), field('operand', alias($._arrow_lambda, $.lambda))),
    _operand: $ => choice($._primary, $.unary_expression, $.binary_expression),
    _primary: $ => choice(
      $._name,
      $.number,
      $.string,
      alias($._string_in_interpolation, $.string),
      $.boolean,
      $.null,
      $.parenthesized_expression,
      $.array_literal,
      $.struct_literal,
      $.lambda,
      $.parallel_expression,
      $.channel_expression,
      $.member_expression,
      $.call_expression,
      $.index_expression,
      $.propagate_expression,
      $.cast_expression,
      $.is_expression,
    ),

    parenthesized_expression: $ => seq('(', $._expression, ')'),
    array_literal: $ => list('[', $._expression, ']'),
    struct_literal: $ => prec.dynamic(-1, seq(
      optional(field('type', choice($._literal_path, $.generic_name))), $.field_initializers)),
    _literal_path: $ => separated('.', alias($.identifier, $.type_identifier)),
    generic_name: $ => prec.dynamic(2, seq(field('name', $.identifier), $.type_arguments)),
    field_initializers: $ => list('{', $.field_initializer, '}'),
    field_initializer: $ => seq(field('name', alias($._name, $.field_identifier)), ':', field('value', $._expression)),
    lambda: $ => seq($._lambda_head, field('body', $.block)),
    _arrow_lambda: $ => seq($._lambda_head, '=>', field('body', $._expression)),
    _lambda_head: $ => seq('fn', field('parameters', $.parameters), optional($._result_and_effects)),
    parallel_expression: $ => prec(1, seq('parallel', $.array_literal)),
    channel_expression: $ => seq('channel', ':', field('type', $._type_name), $.arguments),

    member_expression: $ => seq(field('value', $._primary), '.', field('name', $._field_name)),
    call_expression: $ => seq(field('function', choice($._primary, $.generic_name)), $.arguments),
    arguments: $ => list('(', $._expression, ')'),
    index_expression: $ => seq(field('value', $._primary), '[', field('index', $._expression), ']'),
    propagate_expression: $ => seq($._primary, '?'),
    cast_expression: $ => seq(field('value', $._primary), 'as', field('type', $._cast_type)),
    is_expression: $ => seq(field('value', $._primary), 'is', field('type', $._cast_type)),

    unary_expression: $ => prec(PREC.unary, seq(
      field('operator', choice('-', '!', '*', '&', 'spawn', 'await')), field('operand', $._operand))),
    binary_expression: $ => choice(...BINARY_LEVELS.flatMap((operators, level) => operators.map(operator =>
      prec.left(PREC.binary + level, seq(
        field('left', $._operand), field('operator', operator), field('right', $._operand)))))),
    conditional_expression: $ => seq(field('condition', $._operand),
      '?', field('consequence', $._expression), ':', field('alternative', $._expression)),
    assignment_expression: $ => seq(field('left', $._operand),
      field('operator', choice('=', '+=', '-=', '*=', '/=')), field('right', $._expression)),

    // Types

    _type: $ => choice($._single_type, $.union_type),
    union_type: $ => seq($._single_type, repeat1(seq('|', $._single_type))),
    _single_type: $ => choice($.pointer_type, $.reference_type, $.function_type, $._suffixed_type),
    _suffixed_type: $ => choice(
      $._type_name,
      $.qualified_type,
      $.generic_type,
      $.parenthesized_type,
      $.array_type,
      $.optional_type,
    ),
    pointer_type: $ => seq('*', optional(choice('mut', 'const')), $._single_type),
    reference_type: $ => seq('&', optional('mut'), $._single_type),
    function_type: $ => prec.right(seq('fn', $._parameter_types,
      optional(seq('->', field('result', $._single_type))), optional($.effects))),
    _parameter_types: $ => list('(', $._type, ')'),
    qualified_type: $ => seq($._type_name, repeat1(seq('.', $._type_name))),
    generic_type: $ => seq(choice($._type_name, $.qualified_type), $.type_arguments),
    type_arguments: $ => list('<', $._type, '>'),
    parenthesized_type: $ => seq('(', $._type, ')'),
    array_type: $ => seq($._suffixed_type, '[', ']'),
    optional_type: $ => seq($._suffixed_type, '?'),

    // The type after `as` takes no suffix, so that `n as i64 * 2` multiplies.
    _cast_type: $ => choice(
      $._type_name,
      alias($._cast_generic_type, $.generic_type),
      alias($._cast_pointer_type, $.pointer_type),
      alias($._cast_function_type, $.function_type),
    ),
    _cast_generic_type: $ => prec.dynamic(1, seq($._type_name, $.type_arguments)),
    _cast_pointer_type: $ => seq('*', optional(choice('mut', 'const')), $._cast_type),
    _cast_function_type: $ => prec.right(seq('fn', $._parameter_types, optional(seq('->', field('result', $._cast_type))))),

    // Tokens

    _name: $ => choice($.identifier, alias(choice(...SOFT_KEYWORDS), $.identifier)),
    _type_name: $ => alias($.identifier, $.type_identifier),
    _field_name: $ => alias($.identifier, $.field_identifier),

    string: $ => seq('"', repeat(choice($._text, $.escape_sequence, $.interpolation, $._text_hole)),
      choice(token.immediate('"'), $._unclosed_hole)),
    // Import paths, test names and patterns are never interpolated.
    _plain_string: $ => alias($._uninterpolated_string, $.string),
    _uninterpolated_string: $ => seq('"', repeat(choice($._text, $.escape_sequence)), token.immediate('"')),
    _text: _ => choice(token.immediate(prec(1, /[^"\\$]+/)), token.immediate('$')),
    escape_sequence: _ => token.immediate(/\\(.|\n)/),
    // A hole that is empty, unclosed or a shell's `${VAR:-default}` is plain text.
    _text_hole: _ => token.immediate(/\$\{\s*((\w+\s*:|\w*#|@)[^"}]*)?\}/),
    _unclosed_hole: _ => token.immediate(/\$\{([^"\\}]|\\.)*"/),
    _string_in_interpolation: _ => /\\"[^"]*\\"/,
    interpolation: $ => seq(alias(token.immediate('${'), '${'), $._expression, '}'),

    identifier: _ => /[A-Za-z_][A-Za-z0-9_]*/,
    number: _ => /\d(_*\d)*(\.\d(_*\d)*)?([eE][+-]?\d(_*\d)*)?/,
    boolean: _ => choice('true', 'false'),
    null: _ => 'null',
    comment: _ => token(choice(/\/\/[^\r\n]*/, /\/\*[^*]*\*+([^/*][^*]*\*+)*\//)),
  },
});
