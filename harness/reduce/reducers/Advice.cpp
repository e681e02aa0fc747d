// Drops advice: all of it, all of one kind, or one piece.

#include "program/Advice.h"
#include "harness/reduce/Reducer.h"
#include "program/edit/Rewrite.h"

namespace tilefuzz::harness::minimizer {

static void forEachAdvice(Program &program,
                          llvm::function_ref<void(Advice &)> visit) {
  visit(program.launch.advice);
  walk(program.body, [&](Op &op) { visit(op.attributes.advice); });
}

void dropKindsOfAdvice(const Subject &, Edits &edits) {
  edits.push_back({"drop advice", [](Program &program) {
                     forEachAdvice(program, [](Advice &all) { all.clear(); });
                   }});
  for (const AdviceInfo &row : adviceTable())
    edits.push_back(
        {fmt::format("drop every {}", row.keyword), [&row](Program &program) {
           forEachAdvice(program, [&](Advice &all) { all.erase(row.kind); });
         }});
}

void dropAdvice(const Subject &subject, Edits &edits) {
  walk(subject.program.body, [&](const Op &op) {
    for (AdviceKind kind : llvm::make_first_range(op.attributes.advice))
      edits.push_back({fmt::format("drop {} of {} {}", info(kind).keyword,
                                   name(op.kind), anchorOf(op)),
                       [&op, kind](Program &program) {
                         changeOp(program, op, [&](Op &copy, Builder &) {
                           copy.attributes.advice.erase(kind);
                         });
                       }});
  });
}

} // namespace tilefuzz::harness::minimizer
