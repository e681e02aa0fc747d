// Rules whose accesses need an order: a barrier, or an atomic that fetches.
//
// Each instance has its own part of a new buffer, and the ops stand outside
// every loop and branch, so the result is determined.

#include "generator/Emit.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Rules.h"
#include "program/Builder.h"

namespace tilefuzz::generator::rules {
namespace {

using enum OpKind;

/// A buffer with room for one tile in each instance.
class Scratch {
public:
  Scratch(Draft &draft, Type tile, std::vector<Recipe> recipes)
      : draft(draft), tile(std::move(tile)) {
    require(draft.depth() == 0);
    base = draft.program.addBuffer(this->tile.dtype,
                                   size() * draft.style.launch.instances(),
                                   std::move(recipes), "scratch");
  }

  /// Lane `i` points to the instance's element `i ^ toggled`.
  ValueId pointers(int64_t toggled = 0) {
    Amount first;
    int64_t stride = size();
    for (auto [axis, extent] : llvm::enumerate(draft.style.launch.grid)) {
      if (extent > 1) {
        ValueId id = draft.emit("pid", ProgramId, {}, {.axis = int(axis)});
        first = plus(draft, first, times(draft, {0, id}, {stride}));
      }
      stride *= extent;
    }
    ValueId offsets = filledWith(draft, first, tile.shape);
    if (!tile.isScalar()) {
      ValueId lanes = draft.emit("lanes", Range, {}, {},
                                 Type::number(DType::I32, {size()}));
      if (toggled != 0)
        lanes = applyConstant(draft, Xor, lanes, double(toggled));
      if (tile.rank() > 1)
        lanes = reshape(draft, lanes, tile.shape);
      offsets = apply(draft, Add, {offsets, lanes});
    }
    return draft.emit("scratch_at", AddPtr,
                      {spread(draft, base, tile.shape), offsets});
  }

  int64_t size() const { return tile.elements(); }

private:
  Draft &draft;
  Type tile;
  ValueId base = 0;
};

/// Unlike `Draft::store`, this shows the op to the preview.
Values add(Draft &draft, std::string_view name, OpKind kind, Values operands,
           Attributes attributes = {}) {
  return draft.add(name, makeOp(draft.program, kind, std::move(operands),
                                std::move(attributes)));
}

} // namespace

/// Other lanes load what each has stored.
void throughMemory(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, Store, 1);
  Scratch scratch(draft, draft.typeOf(x),
                  std::vector<Recipe>(draft.style.inputSets.size()));
  add(draft, "", Store, {scratch.pointers(), x});
  add(draft, "", kind, {});
  auto toggled = static_cast<int64_t>(draft.dice.below(scratch.size()));
  deliver(draft, add(draft, "reloaded", Load, {scratch.pointers(toggled)})[0]);
}

void fetch(Draft &draft, OpKind kind) {
  // So few values that a comparison often holds.
  Role role = kind == AtomicCas ? Role::Label : Role::Term;
  ValueId x = operandFor(draft, kind, 0, Role::Term);
  Type type = draft.typeOf(x);
  Scratch scratch(draft, type, drawRecipes(draft, type.dtype, role));
  Values operands = {scratch.pointers(), x};
  if (kind == AtomicCas)
    operands.push_back(loadOperand(draft, type, role));
  deliver(draft, add(draft, "found", kind, operands, {.fetches = true})[0]);
}

} // namespace tilefuzz::generator::rules
