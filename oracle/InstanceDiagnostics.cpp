// Turns broken rules into warnings, and traces an undefined lane that matters
// back to the op that made it.

#include "oracle/Breaches.h"
#include "oracle/Instance.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

using namespace program;

Diagnostic Instance::diagnose(const Op &op, const UndefinedOp &cause) const {
  std::string message = fmt::format("'{}' {}", name(op.kind), cause.what());
  if (grid.program.launch.instances() > 1)
    message += fmt::format(" (in instance {})", index);
  return {message, op.location, cause.dependsOnRounding};
}

void Instance::warn(const Op &op, const std::optional<UndefinedOp> &breach,
                    Diagnostic::Concern concern) {
  if (!breach)
    return;
  if (grid.reading == Reading::Strict)
    throw UndefinedOp(breach->what(), breach->dependsOnRounding);
  if (!grid.warned.insert(&op).second)
    return;
  Diagnostic &warning = grid.warnings.emplace_back(diagnose(op, *breach));
  warning.concern = concern;
  if (concern == Diagnostic::Concern::DiscardedLane)
    warning.message += ", but no output depends on that";
}

void Instance::traceBreach(const Op &op, Tile &result) {
  for (ValueId operand : op.operands)
    if (!result.breach)
      result.breach = values[operand].breach;
  if (std::optional<UndefinedOp> own = findBreach(op, values, result)) {
    warn(op, own, Diagnostic::Concern::DiscardedLane);
    if (!result.breach)
      result.breach = std::make_shared<Diagnostic>(diagnose(op, *own));
  }
  if (result.breach && !result.summary().hasUndefined)
    result.breach = nullptr;
}

Diagnostic Instance::blame(const Op &op, const UndefinedOp &cause) const {
  Values used = op.operands;
  if (op.kind == OpKind::While)
    used = {op.operands.front(), op.regions.front().yields.front()};
  const auto *source = llvm::find_if(
      used, [&](ValueId value) { return values[value].breach != nullptr; });
  if (!cause.meetsUndefinedLane || source == used.end())
    return diagnose(op, cause);
  Diagnostic first = *values[*source].breach;
  const auto &[line, column, origin] = op.location;
  std::string place;
  if (origin)
    place = fmt::format(" at {}:{}", origin->file, origin->line);
  else if (line != 0)
    place = fmt::format(" on line {}", line);
  first.message +=
      fmt::format(", and the '{}'{} depends on that", name(op.kind), place);
  return first;
}

} // namespace tilefuzz::oracle
