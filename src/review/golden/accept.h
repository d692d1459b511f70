// The command that a report offers for accepting a change.
#ifndef REVIEW_GOLDEN_ACCEPT_H
#define REVIEW_GOLDEN_ACCEPT_H

#include "review/report/report.h"

// Sets the report's accept_flags: --update, and those that make the command render and compare as this run
// does.
bool accept_note_flags(const tsr_context *context, const tsr_test_options *options, tsr_report *report,
                       tsr_error *error);

#endif
