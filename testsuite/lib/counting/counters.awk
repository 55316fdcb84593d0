# Puts a counter before each call, each jump out of a function or through a pointer, and each load
# through a pointer. A counter is followed by the text "KIND FUNCTION OPERAND", for report.c.

# Keeps every register, the flags and the red zone.
function count(kind, operand,    label) {
  label = ".Lexecuted" NR
  print "\t.pushsection executed, \"aw\"\n\t.balign 8\n" label ":\t.quad 0"
  print "\t.asciz \"" kind " " current " " operand "\"\n\t.balign 8\n\t.popsection"
  print "\tleaq -128(%rsp), %rsp\n\tpushq %rax\n\tmovq " label "(%rip), %rax\n\tleaq 1(%rax), %rax"
  print "\tmovq %rax, " label "(%rip)\n\tpopq %rax\n\tleaq 128(%rsp), %rsp"
}

/^[A-Za-z_][A-Za-z0-9_.$]*:/ { current = substr($1, 1, length($1) - 1) }

# The linker rewrites the sequences for thread-local storage, which must stay whole.
!/__tls_get_addr|@TLS/ {
  if ($0 ~ /^\t(notrack )?(call|jmp)\t/) {
    target = $NF
    if (target ~ /^\*/ && target !~ /@GOTPCREL/)
      count("indirect", target)
    else if (target !~ /^\.L/) {
      sub(/^\*/, "", target)
      count($1 == "jmp" ? "jump" : "call", target)
    }
  } else if ($0 ~ /^\t(mov|cmp)/ && $0 ~ /\(%r/ && $0 !~ /\(%r(ip|sp)/ && ($1 ~ /^cmp/ || $NF !~ /\)$/)) {
    count("load", $1)
  }
}

{ print }
