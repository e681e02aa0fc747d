// Gives accesses plain addresses, and turns atomics into stores.

#include "harness/reduce/FreshBuffers.h"
#include "program/edit/Rewrite.h"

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
                      const Op &access, Contents contents, bool keepWindow) {
  Type type = subject.program.typeOf(access.operands[0]);
  bool leavesWindow =
      type.isWindow() && !keepWindow && access.attributes.checkedAxes.empty();
  if (picksRows(access.kind))
    type.shape[0] = subject.program.typeOf(access.operands.end()[-2]).shape[0];
  if (leavesWindow)
    type.kind = Type::Kind::Pointer;

  Recipe recipe;
  Slots slots;
  if (isLoad(access) && contents == Contents::SameValues) {
    Recording recording(subject, access.result());
    recipe = std::move(recording.recipe);
    slots = std::move(recording.slots);
  } else if (isLoad(access) || isAtomic(access.kind)) {
    recipe = subject.graph.bufferOf(access.operands[0]).recipes[0];
  } else {
    slots = Slots(subject, subject.graph.countersAround(access));
  }
  changeOp(program, access, [&](Op &op, Builder &builder) {
    op.operands[0] = freshAddress(program, builder, type, recipe, slots);
    size_t firstOffset = isLoad(op) ? 1 : 2;
    if (leavesWindow) {
      op.kind = throughPointers(op.kind);
      op.operands.truncate(firstOffset);
      op.attributes = {};
    } else if (type.isDescriptor()) {
      if (picksRows(op.kind))
        op.kind = isLoad(op) ? OpKind::LoadDesc : OpKind::StoreDesc;
      for (ValueId &offset : llvm::drop_begin(op.operands, firstOffset))
        offset = builder.index(0);
    }
  });
}

void usePlainAddresses(const Subject &subject, Edits &edits) {
  auto propose = [&](const std::string &which, llvm::ArrayRef<const Op *> some,
                     Contents contents, bool keepWindow) {
    edits.push_back(
        {fmt::format("readdress {} {} {}", which, int(contents), keepWindow),
         [=, &subject](Program &program) {
           for (const Op *access : some)
             readdress(subject, program, *access, contents, keepWindow);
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
    if (subject.program.typeOf(access->operands[0]).isWindow())
      propose(which, access, Contents::SameRecipe, true);
  }
}

/// Lanes may share an address only while they are atomic, so the store gets a
/// buffer of its own.
static void storeForAtomic(const Subject &subject, Program &program,
                           const Op &atomic) {
  Slots slots(subject, subject.graph.countersAround(atomic));
  changeOp(program, atomic, [&](Op &op, Builder &builder) {
    if (op.kind == OpKind::AtomicCas)
      op.operands.pop_back();
    if (op.form() == OpForm::StoreDesc) {
      op.kind = OpKind::StoreDesc;
      for (ValueId &offset : llvm::drop_begin(op.operands, 2))
        offset = builder.index(0);
    } else {
      op.kind = OpKind::Store;
    }

    op.operands[0] = freshAddress(
        program, builder, subject.program.typeOf(op.operands[0]), {}, slots);
  });
}

void storeForAtomics(const Subject &subject, Edits &edits) {
  for (const Op *op : subject.graph.stores)
    if (isAtomic(op->kind) && !op->attributes.fetches)
      edits.push_back(
          {fmt::format("store for {} {}", name(op->kind), anchorOf(*op)),
           [&subject, op](Program &program) {
             storeForAtomic(subject, program, *op);
           }});
}

} // namespace tilefuzz::harness::minimizer
