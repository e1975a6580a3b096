" Both forms of IR, LLVM and native.
if exists('b:current_syntax') | finish | endif

syntax match sailfinIrOperation /\v%(^\s*|\= )@<=\l[[:alnum:]_.]*/
syntax match sailfinIrType /\v<%([iuf]\d+|ptr|void|half|bfloat|float|double|label)>/
syntax match sailfinIrNumber /\v<\d[[:alnum:].+]*/
syntax match sailfinIrString /\vc?"[^"]*"/
syntax match sailfinIrGlobal /\v\@%("[^"]*"|[-[:alnum:]_.$]+)/
syntax match sailfinIrLocal /\v\%%("[^"]*"|[-[:alnum:]_.$]+)/
syntax match sailfinIrLabel /\v^[-[:alnum:]_.$]+:/
syntax match sailfinIrComment /;.*/

highlight default link sailfinIrOperation Keyword
highlight default link sailfinIrType Type
highlight default link sailfinIrNumber Number
highlight default link sailfinIrString String
highlight default link sailfinIrGlobal Function
highlight default link sailfinIrLocal Identifier
highlight default link sailfinIrLabel Label
highlight default link sailfinIrComment Comment

let b:current_syntax = 'sailfin_ir'
