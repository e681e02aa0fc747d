// Follows each buffer to its accesses.

#include "harness/emit/Contention.h"

#include <map>

namespace tilefuzz::harness::emit {

using namespace program;

bool accessesMemory(const Op &op) {
  return writesMemory(op) || throughPointers(op.kind) == OpKind::Load;
}

/// By value, the parameters that a pointer may have come from.
static std::vector<std::set<ValueId>> buffersOf(const Program &program) {
  std::vector<std::set<ValueId>> buffers(program.values.size());
  for (const Parameter &parameter : program.parameters)
    if (program.isBuffer(parameter))
      buffers[parameter.value] = {parameter.value};
  bool grew = false;
  auto flow = [&](llvm::ArrayRef<ValueId> from, llvm::ArrayRef<ValueId> to) {
    for (auto [source, sink] : llvm::zip(from, to))
      if (!program.typeOf(sink).isNumber())
        for (ValueId buffer : buffers[source])
          grew |= buffers[sink].insert(buffer).second;
  };
  do {
    grew = false;
    walk(program.body, [&](const Op &op) {
      if (isLoop(op)) {
        const Carries loop(op);
        flow(loop.initial, loop.carried);
        flow(loop.next, loop.carried);
        flow(loop.carried, loop.results);
      } else if (op.kind == OpKind::If) {
        for (const Block &branch : op.regions)
          flow(branch.yields, op.results);
      } else {
        flow(op.operands, op.results);
      }
    });
  } while (grew);
  return buffers;
}

std::set<ValueId> contendedPointers(const Program &program) {
  std::vector<std::set<ValueId>> buffers = buffersOf(program);
  std::map<ValueId, int> accesses;
  std::set<ValueId> written, contended;
  walk(program.body, [&](const Op &op) {
    if (!accessesMemory(op))
      return;
    for (ValueId buffer : buffers[op.operands[0]]) {
      ++accesses[buffer];
      if (writesMemory(op))
        written.insert(buffer);
    }
  });
  for (auto [pointer, reached] : llvm::enumerate(buffers))
    for (ValueId buffer : reached)
      if (accesses[buffer] > 1 && written.contains(buffer))
        contended.insert(static_cast<ValueId>(pointer));
  return contended;
}

} // namespace tilefuzz::harness::emit
