(function_declaration body: (_) @function.inside) @function.around
(lambda body: (_) @function.inside) @function.around
(struct_declaration body: (_) @class.inside) @class.around
(enum_declaration body: (_) @class.inside) @class.around
(interface_declaration body: (_) @class.inside) @class.around
(test_declaration body: (_) @test.inside) @test.around
(parameters ((_) @parameter.inside . ","? @parameter.around) @parameter.around)
(arguments ((_) @parameter.inside . ","? @parameter.around) @parameter.around)
(comment) @comment.inside
(comment)+ @comment.around
