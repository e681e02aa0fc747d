// Finds the partners of each undefined lane, in a `mul` and in a `dot`.

#include "oracle/ZeroFactors.h"

#include "oracle/Lines.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace tilefuzz::oracle {

static bool isOnlyZero(const Enclosure &set) {
  return set.isZero() && !set.may(Enclosure::NonFinite | Enclosure::Undefined);
}

static bool hideWhere(Tile &x, llvm::function_ref<bool(int64_t)> meetsZeros) {
  bool hid = false;
  for (Lanes<Enclosure> *lanes : {&x.floats, &x.unrounded})
    if (*lanes)
      *lanes = Lanes<Enclosure>::generate(x.size(), [&](int64_t lane) {
        if (!(*lanes)[lane].isUndefined() || !meetsZeros(lane))
          return (*lanes)[lane];
        hid = true;
        return Enclosure::only(Enclosure::Zeros);
      });
  return hid;
}

/// A lane of `x` meets a line of `other`. Both have their lines along the given
/// axis, and so one line for each step of the depth. An undefined partner keeps
/// its own product undefined, so it need not be zero.
static bool hideInDot(Tile &x, int axis, const Tile &other, int otherAxis,
                      std::vector<bool> &isSpent) {
  Lines own(x.type.shape, axis), partners(other.type.shape, otherAxis);
  std::vector<bool> hasZero(own.count), hasNumber(own.count), hides(x.size());
  partners.forEach([&](int64_t line, int64_t, int64_t lane) {
    const Enclosure &set = other.floats[lane];
    if (!set.isUndefined())
      (isOnlyZero(set) ? hasZero : hasNumber)[line] = true;
  });
  isSpent.resize(own.count);
  std::vector<bool> wasSpent = isSpent;
  own.forEach([&](int64_t line, int64_t, int64_t lane) {
    hides[lane] = hasZero[line] && !hasNumber[line] && !wasSpent[line];
    if (hides[lane] && x.floats[lane].isUndefined())
      isSpent[line] = true;
  });
  return hideWhere(x, [&](int64_t lane) { return bool(hides[lane]); });
}

bool hideBehindZeros(program::OpKind kind, Tile &left, Tile &right) {
  if (kind == program::OpKind::Mul) {
    auto hide = [](Tile &x, const Lanes<Enclosure> &other) {
      return hideWhere(x,
                       [&](int64_t lane) { return isOnlyZero(other[lane]); });
    };
    bool inLeft = hide(left, right.floats);
    return hide(right, left.floats) || inLeft;
  }
  // Zeros that stand for undefined lanes must not hide others in turn.
  std::vector<bool> isSpent;
  int columns = left.type.rank() - 1, rows = columns - 1;
  bool inRight = hideInDot(right, columns, left, rows, isSpent);
  return hideInDot(left, rows, right, columns, isSpent) || inRight;
}

} // namespace tilefuzz::oracle
