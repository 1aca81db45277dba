/* The ownership contracts of generated functions, so that the checker can verify what derivatives allocate. */
#ifndef AUTODIFF_OWN_CONTRACTS_H
#define AUTODIFF_OWN_CONTRACTS_H

#include "ir/ir.h"
#include "ir/contract.h"

/* A forward half makes a record, which the reverse half ends. Call it once both have their signatures. */
void add_record_contracts(Function *forward, Function *reverse);
/* For a function that neither ends nor keeps what it is given. */
void add_borrowing_contract(Function *function);

/* Of a generated function as it is lowered; null if it has none. */
const Contract *contract_of_generated(const Function *function);

/* Makes a context, in a derivative that was lowered and lifted again, the result of the call that begins it. Then the
   checker follows it as it does any object. */
void follow_context(Function *derivative);

#endif
