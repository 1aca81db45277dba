/* Assembler source: cc1 preprocesses it, with the plugin loaded. */

#define ANSWER 42

	.data
	.globl answer
answer:
	.long ANSWER
