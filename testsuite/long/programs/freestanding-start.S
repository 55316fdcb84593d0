/* The entry point of a program without a C library.  Its exit status is the result of
   freestanding_main, or 0 if that is not linked in.  */
        .weak freestanding_main
        .globl _start
_start: mov $freestanding_main, %eax
        test %eax, %eax
        jz 1f
        call *%rax
1:      mov %eax, %edi
        mov $60, %eax /* SYS_exit */
        syscall
        .section .note.GNU-stack, "", @progbits
