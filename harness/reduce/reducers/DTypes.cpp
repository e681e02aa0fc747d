// Simplifies the dtypes of the values that typing ties together.

#include "harness/reduce/Reducer.h"
#include "harness/reduce/Size.h"
#include "program/edit/Rewrite.h"

#include <llvm/ADT/IntEqClasses.h>

namespace tilefuzz::harness::minimizer {

/// Typing ties the values of an op that have one dtype. That also joins some
/// that are i1, i32 or f32 by chance, but those are never changed. The sides of
/// a `bitcast` have to change their width together.
static llvm::IntEqClasses tiedDTypes(const Program &program) {
  llvm::IntEqClasses classes(program.values.size());
  auto tie = [&](const Values &values) {
    for (ValueId x : values)
      for (ValueId y : values)
        if (program.typeOf(x).dtype == program.typeOf(y).dtype)
          classes.join(x, y);
  };
  walk(program.body, [&](const Op &op) {
    Values values = op.operands;
    values.append(op.results);
    for (const Block &region : op.regions) {
      values.append(region.arguments);
      values.append(region.yields);
    }
    tie(values);
    if (op.kind == OpKind::Bitcast && bitWidth(subjectDType(program, op)) != 32)
      classes.join(op.operands[0], op.result());
  });
  return classes;
}

/// A step towards `plainest` that keeps what is special about a dtype.
static DType halfway(DType dtype) {
  if (isUnsigned(dtype))
    return DType::U32;
  return isFloat(dtype) && bitWidth(dtype) <= 16 ? DType::F16 : dtype;
}

void simplifyDTypes(const Subject &subject, Edits &edits) {
  auto dtypeOf = [&subject](ValueId value) {
    return subject.program.typeOf(value).dtype;
  };
  edits.push_back({"plainest dtypes", [=](Program &program) {
                     retype(program, [&](ValueId value) {
                       return plainest(dtypeOf(value));
                     });
                   }});
  auto classes =
      std::make_shared<llvm::IntEqClasses>(tiedDTypes(subject.program));
  for (ValueId leader : subject.graph.values) {
    DType dtype = dtypeOf(leader);
    if (classes->findLeader(leader) != leader || dtype == plainest(dtype))
      continue;
    for (auto *simplify : {plainest, halfway})
      edits.push_back(
          {fmt::format("retype {} to {}", leader, name(simplify(dtype))),
           [=](Program &program) {
             retype(program, [&](ValueId value) {
               return classes->findLeader(value) == leader
                          ? simplify(dtypeOf(value))
                          : dtypeOf(value);
             });
           }});
  }
}

} // namespace tilefuzz::harness::minimizer
