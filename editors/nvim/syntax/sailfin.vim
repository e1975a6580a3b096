" Keywords, literals and comments. The server's semantic tokens colour the names.
if exists('b:current_syntax') | finish | endif

syntax keyword sailfinKeyword fn let mut const struct enum interface extern unsafe async thread_local
syntax keyword sailfinKeyword if else loop while for in break continue return as is await spawn
syntax keyword sailfinKeyword try catch finally throw assert import export
syntax match sailfinKeyword /\v<%(%(match|case|with|test|type|var|implements)\ze\s+[[:alnum:]_("]|from\ze\s*"|routine\ze\s*\{|parallel\ze\s*\[|%(before|after)_%(each|all)>)/
syntax keyword sailfinConstant true false null
syntax match sailfinType /\v<%(int|float|number|string|bool|boolean|void|any|[iu]%(8|16|32|64|size)|b?f16|f32|f64|_*\u\w*)>/
syntax match sailfinNumber /\v<\d[0-9_]*%(\.\d[0-9_]*)?%([eE][+-]?\d+)?/
syntax match sailfinAttribute /\v\@\w+|!\[[[:alnum:]_., ]*\]/
syntax match sailfinEscape /\\./ contained
syntax match sailfinEscape /\${[^"}]*}/ contained
syntax region sailfinString start=/"/ end=/"/ contains=sailfinEscape
syntax match sailfinComment "//.*" contains=@Spell
syntax region sailfinComment start="/\*" end="\*/" contains=@Spell

highlight default link sailfinKeyword Keyword
highlight default link sailfinConstant Constant
highlight default link sailfinType Type
highlight default link sailfinNumber Number
highlight default link sailfinAttribute PreProc
highlight default link sailfinEscape SpecialChar
highlight default link sailfinString String
highlight default link sailfinComment Comment

let b:current_syntax = 'sailfin'
