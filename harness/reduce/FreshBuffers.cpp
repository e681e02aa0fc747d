// Lays out new buffers and builds their addresses.

#include "harness/reduce/FreshBuffers.h"

#include "program/Limits.h"
#include "program/Typing.h"
#include "program/edit/Rewrite.h"

#include <llvm/Support/MathExtras.h>

#include <numeric>

namespace tilefuzz::harness::minimizer {

/// Beyond this many literals, printing a candidate costs more than compiling.
static constexpr int64_t mostLiterals = 1 << 17;

Slots::Slots(const Subject &subject, const Values &counters) {
  for (auto [axis, extent] : llvm::enumerate(subject.program.launch.grid))
    dimensions.push_back({axis, std::nullopt, 0, 1, extent});
  for (auto [depth, counter] : llvm::enumerate(counters)) {
    std::set<int64_t> seen;
    for (const Sample &sample : subject.trace().samples(counter))
      seen.insert(sample.moment.back());
    if (seen.size() < 2)
      continue;
    int64_t first = *seen.begin();
    int64_t step = 0;
    for (int64_t value : seen)
      step = std::gcd(step, value - first);
    dimensions.push_back({gridAxes + depth, counter, first, step,
                          (*seen.rbegin() - first) / step + 1});
  }
  std::erase_if(dimensions,
                [](const Dimension &dimension) { return dimension.count < 2; });
  if (count() > limits::totalBufferElements)
    throw TypeError("no buffer has room for so many slots");
}

int64_t Slots::count() const {
  uint32_t product = 1;
  for (const Dimension &dimension : dimensions)
    product = llvm::SaturatingMultiply<uint32_t>(
        product, std::min<int64_t>(dimension.count, UINT32_MAX));
  return product;
}

int64_t Slots::slotOf(const Moment &moment) const {
  int64_t slot = 0;
  for (const Dimension &dimension : dimensions)
    slot = slot * dimension.count +
           (moment[dimension.coordinate] - dimension.first) / dimension.step;
  return slot;
}

void Slots::shareAmongEqual(llvm::ArrayRef<Sample> samples) {
  for (size_t index = dimensions.size(); index-- > 0;) {
    Slots fewer = *this;
    fewer.dimensions.erase(fewer.dimensions.begin() + index);
    std::map<int64_t, std::vector<Bits>> contents;
    if (llvm::all_of(samples, [&](const Sample &sample) {
          std::vector<Bits> elements = sample.elements();
          return contents.emplace(fewer.slotOf(sample.moment), elements)
                     .first->second == elements;
        }))
      *this = std::move(fewer);
  }
}

ValueId Slots::locate(Builder &builder, ValueId buffer,
                      int64_t elements) const {
  auto apply = [&](OpKind kind, ValueId x, int64_t y, int64_t neutral) {
    return y == neutral
               ? x
               : builder.emit(kind,
                              {x, builder.index(static_cast<int32_t>(y))});
  };
  for (const Dimension &dimension : llvm::reverse(dimensions)) {
    ValueId index =
        dimension.counter
            ? *dimension.counter
            : builder.emit(OpKind::ProgramId, {},
                           {.axis = static_cast<int>(dimension.coordinate)});
    index = apply(OpKind::Sub, index, dimension.first, 0);
    index = apply(OpKind::Div, index, dimension.step, 1);
    index = apply(OpKind::Mul, index, elements, 1);
    buffer = builder.emit(OpKind::AddPtr, {buffer, index});
    elements *= dimension.count;
  }
  return buffer;
}

static int64_t strideOf(const Shape &shape, size_t axis) {
  return elementCount(Shape(llvm::drop_begin(shape, axis + 1)));
}

static ValueId plainPointers(Builder &builder, ValueId base,
                             const Shape &shape) {
  std::optional<ValueId> offsets;
  for (auto [axis, extent] : llvm::enumerate(shape)) {
    if (extent == 1)
      continue;
    ValueId steps = builder.range(extent);
    if (int64_t stride = strideOf(shape, axis); stride > 1)
      steps = builder.emit(
          OpKind::Mul,
          {steps, builder.constant(Type::number(DType::I32, {extent}),
                                   static_cast<double>(stride))});
    steps = builder.spreadAlong(steps, static_cast<int>(axis), shape);
    offsets = offsets ? builder.emit(OpKind::Add, {*offsets, steps}) : steps;
  }
  ValueId pointers = builder.spread(base, shape);
  return offsets ? builder.emit(OpKind::AddPtr, {pointers, *offsets})
                 : pointers;
}

static ValueId plainWindow(Builder &builder, ValueId base, const Type &type) {
  size_t rank = type.shape.size();
  Values operands(1 + 3 * rank, builder.index(0));
  operands[0] = base;
  for (size_t axis = 0; axis < rank; ++axis) {
    operands[1 + axis] = builder.index(static_cast<int32_t>(type.shape[axis]));
    operands[1 + rank + axis] =
        builder.index(static_cast<int32_t>(strideOf(type.shape, axis)));
  }
  if (type.isBlockPointer())
    return builder.emit(OpKind::BlockPtr, operands, {}, type);
  operands.pop_back_n(rank);
  return builder.emit(OpKind::Descriptor, operands, {}, type);
}

ValueId freshAddress(Program &program, Builder &builder, const Type &type,
                     const Recipe &recipe, const Slots &slots) {
  ValueId buffer =
      program.addBuffer(type.dtype, slots.count() * type.elements(),
                        std::vector(program.inputSets(), recipe));
  ValueId base = slots.locate(builder, buffer, type.elements());
  return type.isWindow() ? plainWindow(builder, base, type)
                         : plainPointers(builder, base, type.shape);
}

Recipe smallNumbers(DType dtype, uint64_t seed) {
  return dtype == DType::I1
             ? Recipe::whole(seed, 0, 1)
             : Recipe::whole(seed, isUnsigned(dtype) ? 0 : -2, 2);
}

Recording::Recording(const Subject &subject, ValueId value)
    : slots(subject, subject.graph.countersAround(value)) {
  const Type &type = subject.program.typeOf(value);
  llvm::ArrayRef<Sample> samples = subject.trace().samples(value);
  slots.shareAmongEqual(samples);
  if (samples.empty()) {
    recipe = smallNumbers(type.dtype, value);
    return;
  }
  if (slots.count() * type.elements() > mostLiterals)
    slots = {};
  std::vector<Bits> literals(slots.count() * type.elements());
  for (const Sample &sample : samples)
    if (int64_t slot = slots.slotOf(sample.moment);
        slot >= 0 && slot < slots.count())
      llvm::copy(sample.elements(), literals.begin() + slot * type.elements());
  // A recipe repeats its literals.
  while (literals.size() % 2 == 0 &&
         std::equal(literals.begin() + literals.size() / 2, literals.end(),
                    literals.begin()))
    literals.resize(literals.size() / 2);
  recipe = Recipe::values(std::move(literals));
}

void replaceByLoad(Program &program, ValueId value, const Recipe &recipe,
                   const Slots &slots) {
  const Type type = program.typeOf(value);
  replaceValue(program, value, [&](Builder &builder) {
    return builder.emit(OpKind::Load,
                        {freshAddress(program, builder, type, recipe, slots)});
  });
}

void replaceByLoad(const Subject &subject, Program &program, ValueId value) {
  Recording recording(subject, value);
  replaceByLoad(program, value, recording.recipe, recording.slots);
}

void addStoreOf(const Subject &subject, Program &program, ValueId value) {
  Slots slots(subject, subject.graph.countersAround(value));
  insertAfter(program, value, [&](Builder &builder) {
    ValueId address = freshAddress(
        program, builder, subject.program.typeOf(value), Recipe(), slots);
    builder.store(OpKind::Store, {address, value});
  });
}

} // namespace tilefuzz::harness::minimizer
