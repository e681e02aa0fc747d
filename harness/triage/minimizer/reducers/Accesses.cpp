// Gives loads and stores plain addresses.

#include "harness/triage/minimizer/FreshBuffers.h"
#include "harness/triage/minimizer/Rewrite.h"

namespace tilefuzz::harness::minimizer {

namespace {

enum class Contents : uint8_t {
  /// The old buffer's recipe, which is short, but gives the lanes other data.
  SameRecipe,
  /// The literals that the load gave.
  SameValues,
};

} // namespace

/// A block access with checks keeps a block pointer, which they need.
static void readdress(const Subject &subject, Program &program,
                      const Op &access, Contents contents, bool keepBlock) {
  Type type = subject.program.typeOf(access.operands[0]);
  bool leavesBlock = type.isBlockPointer() && !keepBlock &&
                     access.attributes.checkedAxes.empty();
  if (leavesBlock)
    type.kind = Type::Kind::Pointer;

  Recipe recipe;
  Slots slots;
  if (isStore(access)) {
    slots = Slots(subject, subject.graph.countersAround(access));
  } else if (contents == Contents::SameRecipe) {
    recipe = subject.graph.bufferOf(access.operands[0]).recipes[0];
  } else {
    Recording recording(subject, access.result());
    recipe = std::move(recording.recipe);
    slots = std::move(recording.slots);
  }
  changeOp(program, access, [&](Op &op, Builder &builder) {
    op.operands[0] = freshAddress(program, builder, type, recipe, slots);
    if (leavesBlock) {
      op.kind = isLoad(op) ? OpKind::Load : OpKind::Store;
      op.attributes = {};
    }
  });
}

void usePlainAddresses(const Subject &subject, Edits &edits) {
  auto propose = [&](const std::string &which, llvm::ArrayRef<const Op *> some,
                     Contents contents, bool keepBlock) {
    edits.push_back(
        {fmt::format("readdress {} {} {}", which, int(contents), keepBlock),
         [=, &subject](Program &program) {
           for (const Op *access : some)
             readdress(subject, program, *access, contents, keepBlock);
         }});
  };
  for (Contents contents : {Contents::SameRecipe, Contents::SameValues})
    propose("all", subject.graph.accesses, contents, false);
  for (const Op *const &access : subject.graph.accesses) {
    std::string which =
        fmt::format("{} {}", name(access->kind), anchorOf(*access));
    propose(which, access, Contents::SameRecipe, false);
    if (isLoad(*access))
      propose(which, access, Contents::SameValues, false);
    if (subject.program.typeOf(access->operands[0]).isBlockPointer())
      propose(which, access, Contents::SameRecipe, true);
  }
}

} // namespace tilefuzz::harness::minimizer
