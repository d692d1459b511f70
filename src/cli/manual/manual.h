// The man page and the bash completion, printed from the tables that the command parses its arguments by.
#ifndef CLI_MANUAL_MANUAL_H
#define CLI_MANUAL_MANUAL_H

void print_man_page(void);
void print_completion(void);

#endif
