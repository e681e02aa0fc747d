// One new buffer, and the ways to a tile of it.

#pragma once

#include "generator/Indices.h"
#include "generator/Layout.h"
#include "generator/View.h"

namespace tilefuzz::generator {

/// It serves one access: `allocate`, then take `pointers`, a `blockPointer` or
/// a `descriptor`.
class Array {
public:
  Array(Draft &draft, const Frame &frame, DType dtype, std::string_view name,
        LayoutNeeds needs);

  /// Whether an op of `kind` may serve, and the program wants it to.
  bool drawsBlockPointer(OpKind kind);
  /// The same. It comes before `allocate`, since it restricts the layout.
  bool drawsDescriptor(OpKind kind);
  /// The same for a `gather_desc` or a `scatter_desc`.
  bool drawsRows(OpKind kind, double chance);
  /// Accesses one axis at computed indices, or at indices from memory. It comes
  /// before `allocate`.
  void scrambleAnAxis(bool fromMemory);

  void allocate(std::vector<Recipe> recipes);

  /// With a `view`, they have its shape and not the frame's.
  ValueId pointers(const std::optional<View> &view = {});
  /// `checked` receives the axes that an access must check.
  ValueId blockPointer(llvm::SmallVectorImpl<int> &checked, bool mayShift);
  /// The descriptor, then the offsets of the tile.
  Values descriptor(bool mayShift);
  /// The descriptor, then the rows and the column.
  Values rows(OpKind kind);

private:
  Draft &draft;
  Frame frame;
  Shape shape;
  DType dtype;
  std::string name;
  LayoutNeeds needs;
  llvm::SmallVector<Reach, 3> reaches;
  /// By axis, where it is not the frame's own.
  llvm::SmallVector<std::optional<ValueId>, 3> indices;
  Layout layout;
  ValueId buffer = 0;
  /// The loop that carries the address, if that is not computed on each trip.
  std::optional<Sweep> carriedBy;

  int64_t drawShift(const Axis &axis, int64_t granule);
  ValueId describe(const Shape &window);
  Index gather(const Axis &axis);
  bool isCarried(const Amount &position) const;
  std::optional<size_t> rewindFrame();
  Amount stepOf(size_t number);
  ValueId moved(std::string_view suffix, ValueId pointer, const Amount &by);
  ValueId carryPointer(ValueId first, const Amount &step);
  ValueId base();
  ValueId offsetsAlong(size_t number, DType width);
  ValueId addOffsets(ValueId pointers, const std::optional<View> &view);
  ValueId perhapsStrayed(ValueId pointers);
  ValueId advance(ValueId block, llvm::ArrayRef<Amount> offsets);
  ValueId window(ValueId from, llvm::ArrayRef<Amount> offsets);
};

} // namespace tilefuzz::generator
