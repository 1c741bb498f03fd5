.macro function name
.type \name,@function
\name:
.endm

.macro end name
  s_endpgm
.size \name,.-\name
.endm
