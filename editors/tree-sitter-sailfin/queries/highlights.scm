; Where several patterns match a node, the last one wins.

(identifier) @variable
(field_identifier) @property
(type_identifier) @type

((identifier) @constant
  (#match? @constant "^_*[A-Z][A-Z0-9_]+$"))

((type_identifier) @type.builtin
  (#match? @type.builtin "^(int|float|number|string|bool|boolean|void|any|[iu](8|16|32|64|size)|f(16|32|64)|bf16)$"))

(parameter name: (identifier) @variable.parameter)

((identifier) @variable.builtin
  (#eq? @variable.builtin "self"))

((member_expression value: (identifier) @type)
  (#match? @type "^[A-Z].*[a-z]"))
(variant name: (identifier) @constructor)
(path_pattern (identifier) @type . (identifier) @constructor)
(wildcard) @variable.builtin

(function_declaration name: (identifier) @function)
(extern_function name: (identifier) @function)
(method_signature name: (identifier) @function.method)
(members (function_declaration name: (identifier) @function.method))
(struct_literal type: (generic_name name: (identifier) @type))
(call_expression function: (identifier) @function)
(call_expression function: (generic_name name: (identifier) @function))
(call_expression function: (member_expression name: (field_identifier) @function.method))

(comment) @comment
(string) @string
(escape_sequence) @string.escape
(number) @constant.numeric
[(boolean) (null)] @constant.builtin

["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," ";" ":" "."] @punctuation.delimiter
[
  "=" "+=" "-=" "*=" "/=" "==" "!=" "<" "<=" ">" ">=" "&&" "||" "!"
  "+" "-" "*" "/" "%" "&" "|" "^" "<<" ">>" ".." "?" "->" "=>"
] @operator

(type_arguments ["<" ">"] @punctuation.bracket)
(type_parameters ["<" ">"] @punctuation.bracket)
(interpolation ["${" "}"] @punctuation.special)
(decorator "@" @attribute name: (identifier) @attribute)
(effects "!" @attribute)
(effect (identifier) @attribute)

[
  "let" "var" "mut" "const" "thread_local" "struct" "enum" "interface" "implements" "type"
  "extern" "unsafe" "async" "import" "export" "from"
  "test" "before_each" "after_each" "before_all" "after_all"
  "if" "else" "match" "case" "loop" "while" "for" "in" "with"
  "try" "catch" "finally" "throw" "assert" "routine" "parallel" "channel" "spawn" "await"
  (break_statement) (continue_statement)
] @keyword
"fn" @keyword.function
"return" @keyword.return
["as" "is"] @keyword.operator
