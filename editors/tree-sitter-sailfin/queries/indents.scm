[
  (block) (members) (variants) (method_signatures) (match_arms) (specifiers)
  (field_initializers) (array_literal) (arguments) (parameters)
] @indent

["}" "]" ")"] @outdent
