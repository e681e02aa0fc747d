// Matches ops, and small graphs of them, with functions of `triton.language`.

#include "harness/targets/triton/Idioms.h"

#include "harness/targets/triton/Signature.h"
#include "program/Advice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::harness::triton {

using namespace program;

namespace {

using Found = std::optional<Phrase>;

class Matcher {
public:
  Matcher(const Program &program, llvm::ArrayRef<const Op *> defining,
          llvm::ArrayRef<std::string> names, const Op &op)
      : program(program), defining(defining), names(names), op(op),
        type(program.typeOf(op.result())), dtype(namesOf(type.dtype).python) {}

  Found function() const {
    using enum OpKind;
    bool isFlag = type == Type::number(DType::I1, {});
    if (op.kind == Add || op.kind == Sub || op.kind == Mul)
      return say(op, fmt::format("tl.{}($0, $1)", name(op.kind)));
    if (op.kind == Div && isFloat(type.dtype))
      return say(op, "tl.fdiv($0, $1)");
    if ((op.kind == And || op.kind == Or) && isFlag)
      return say(op, fmt::format("$0 {} $1", name(op.kind)));
    if (op.kind == Not && isFlag)
      return say(op, "not $0");
    if ((op.kind == Min || op.kind == Max) && type == Type() &&
        !llvm::is_contained(names, name(op.kind)))
      return say(op, fmt::format("{}($0, $1)", name(op.kind)));
    if (op.kind == Cast && op.attributes.rounding == Rounding::Unstated)
      return say(op, fmt::format("tl.cast($0, {})", dtype));
    if (op.kind == Expand)
      return say(op, fmt::format("tl.expand_dims($0, {})",
                                 op.attributes.axis - type.rank()));
    return std::nullopt;
  }

  Found precise() const {
    if (type.dtype == DType::F32 && op.kind == OpKind::Div)
      return say(op, "tl.div_rn($0, $1)");
    if (type.dtype == DType::F32 && op.kind == OpKind::Sqrt)
      return say(op, "tl.sqrt_rn($0)");
    return std::nullopt;
  }

  /// Narrow elements are packed into words, which Triton wants full.
  Found assembly() const {
    int bits = bitWidth(type.dtype);
    if (!llvm::is_contained({OpKind::And, OpKind::Or, OpKind::Xor}, op.kind) ||
        bits == 1 || type.elements() * bits < 32)
      return std::nullopt;
    // `%` stands for the `$` of the assembly until the operands are in.
    Phrase phrase = say(
        op, fmt::format("tl.inline_asm_elementwise(\"{0}.b{1} %0, %1, %2;\", "
                        "\"={2},{2},{2}\", [$0, $1], dtype={3}, "
                        "is_pure=True, pack={4})",
                        name(op.kind), std::max(bits, 32),
                        bits == 64 ? 'l' : 'r', dtype, std::max(32 / bits, 1)));
    std::ranges::replace(phrase.text, '%', '$');
    return phrase;
  }

  Found integer() const {
    if (op.kind != OpKind::AddPtr)
      return std::nullopt;
    return say(op, fmt::format("($0.to(tl.int64) + $1.to(tl.int64) * "
                               "{}).to($0.dtype)",
                               byteSize(type.dtype)));
  }

  Found library() const {
    switch (op.kind) {
    case OpKind::Const:
      return constant();
    case OpKind::Reshape:
      return reshape();
    case OpKind::Expand:
      return keptAxis();
    case OpKind::Div:
      if (type.dtype != DType::F32)
        return std::nullopt;
      return isOne(op.operands[0]) ? sigmoid() : softmax();
    case OpKind::ArgMax:
    case OpKind::ArgMin:
      return say(op, fmt::format("tl.{}($0, {}, return_indices=True)[1]",
                                 name(op.kind).substr(3), op.attributes.axis));
    case OpKind::ReduceSum:
    case OpKind::ReduceMax:
    case OpKind::ReduceMin:
      return wholeTile();
    case OpKind::Reduce:
    case OpKind::Scan:
      return combiner();
    default:
      return std::nullopt;
    }
  }

private:
  const Program &program;
  llvm::ArrayRef<const Op *> defining;
  llvm::ArrayRef<std::string> names;
  const Op &op;
  const Type &type;
  std::string_view dtype;

  /// `$0` and `$1` stand for the operands of `user`.
  Phrase say(const Op &user, std::string_view pattern) const {
    Phrase phrase{"", user.operands};
    for (size_t at = 0; at < pattern.size(); ++at)
      if (pattern[at] == '$')
        phrase.text += names[user.operands[pattern[++at] - '0']];
      else
        phrase.text += pattern[at];
    return phrase;
  }

  /// For a function that may widen.
  Phrase narrowed(Phrase phrase) const {
    if (bitWidth(type.dtype) < 32)
      phrase.text += fmt::format(".to({})", dtype);
    return phrase;
  }

  /// The op of that kind that gives an operand of `user`, which may be null.
  const Op *feeding(const Op *user, size_t operand, OpKind kind) const {
    const Op *source = user ? defining[user->operands[operand]] : nullptr;
    return source && source->kind == kind ? source : nullptr;
  }

  bool isOne(ValueId value) const {
    const Op *source = defining[value];
    return source && source->kind == OpKind::Const &&
           source->attributes.literal == encodeNumber(type.dtype, 1);
  }

  static std::string_view functionOf(const Op &reduction) {
    return name(reduction.kind).substr(std::string_view("reduce_").size());
  }

  Found constant() const {
    if (op.attributes.literal == 0 && !type.isScalar() && !isFp8(type.dtype))
      return say(op, fmt::format("tl.zeros([{}], {})",
                                 fmt::join(type.shape, ", "), dtype));
    for (auto [axis, extent] : llvm::enumerate(program.launch.grid))
      if (type == Type() && op.attributes.literal == extent && extent > 1)
        return say(op, fmt::format("tl.num_programs({})", axis));
    return std::nullopt;
  }

  Found reshape() const {
    if (const Op *join = feeding(&op, 0, OpKind::Join)) {
      Shape shape = program.typeOf(join->operands[0]).shape;
      if (!shape.empty())
        shape.back() *= 2;
      if (shape == type.shape)
        return say(*join, "tl.interleave($0, $1)");
    }
    return type.rank() == 1 ? Found(say(op, "tl.ravel($0)")) : std::nullopt;
  }

  Found keptAxis() const {
    const Op *source = defining[op.operands[0]];
    if (!source || source->form() != OpForm::Reduce ||
        source->attributes.axis != op.attributes.axis)
      return std::nullopt;
    return narrowed(
        say(*source, fmt::format("tl.{}($0, {}, keep_dims=True)",
                                 functionOf(*source), op.attributes.axis)));
  }

  Found wholeTile() const {
    if (!type.isScalar())
      return std::nullopt;
    const Op *flattening = feeding(&op, 0, OpKind::Reshape);
    return narrowed(say(flattening ? *flattening : op,
                        fmt::format("tl.{}($0)", functionOf(op))));
  }

  Found sigmoid() const {
    const Op *sum = feeding(&op, 1, OpKind::Add);
    const Op *negation = feeding(feeding(sum, 1, OpKind::Exp), 0, OpKind::Neg);
    if (!negation || !isOne(sum->operands[0]))
      return std::nullopt;
    return say(*negation, "tl.sigmoid($0)");
  }

  /// The reduction of `user`'s first operand that its second repeats.
  const Op *spreadReduction(const Op *user, OpKind kind) const {
    const Op *expansion =
        feeding(feeding(user, 1, OpKind::Broadcast), 0, OpKind::Expand);
    const Op *reduction =
        expansion ? feeding(expansion, 0, kind)
                  : feeding(feeding(user, 1, OpKind::Splat), 0, kind);
    if (!reduction || reduction->operands[0] != user->operands[0] ||
        (expansion && expansion->attributes.axis != reduction->attributes.axis))
      return nullptr;
    return reduction;
  }

  /// Before 3.9, only the first axis works without `keep_dims`.
  Found softmax() const {
    const Op *total = spreadReduction(&op, OpKind::ReduceSum);
    const Op *centring = feeding(feeding(&op, 0, OpKind::Exp), 0, OpKind::Sub);
    const Op *peak = spreadReduction(centring, OpKind::ReduceMax);
    if (!total || !peak || total->attributes.axis != peak->attributes.axis)
      return std::nullopt;
    int axis = peak->attributes.axis;
    return say(*peak,
               axis == 0
                   ? "tl.softmax($0)"
                   : fmt::format("tl.softmax($0, {}, keep_dims=True)", axis));
  }

  Found combiner() const {
    const Block &body = op.regions[0];
    // Some releases scan a bf16 as an f32, and so round less often.
    if (body.ops.size() != 1 || body.yields != body.ops[0].results ||
        !std::ranges::is_permutation(body.ops[0].operands, body.arguments) ||
        type.dtype == DType::BF16)
      return std::nullopt;
    OpKind kind = body.ops[0].kind;
    if (op.kind == OpKind::Scan && (kind == OpKind::Add || kind == OpKind::Mul))
      return narrowed(
          say(op, fmt::format("tl.{}($0, {}{})",
                              kind == OpKind::Add ? "cumsum" : "cumprod",
                              op.attributes.axis,
                              op.attributes.reverse ? ", reverse=True" : "")));
    if (op.kind == OpKind::Reduce &&
        (kind == OpKind::Xor || kind == OpKind::Or))
      return say(op, fmt::format("tl.{}($0, {})",
                                 kind == OpKind::Xor ? "xor_sum" : "reduce_or",
                                 op.attributes.axis));
    return std::nullopt;
  }
};

} // namespace

std::optional<Phrase> idiomFor(const Program &program,
                               llvm::ArrayRef<const Op *> defining,
                               llvm::ArrayRef<std::string> names,
                               const Op &op) {
  static constexpr std::pair<std::string_view, Found (Matcher::*)() const>
      ways[] = {{"function", &Matcher::function},
                {"precise", &Matcher::precise},
                {"assembly", &Matcher::assembly},
                {"integer", &Matcher::integer},
                {"library", &Matcher::library}};
  for (auto [word, match] : ways)
    if (op.results.size() == 1 && adviceOf(op, AdviceKind::Spell) == word)
      return (Matcher(program, defining, names, op).*match)();
  return std::nullopt;
}

std::string asMethod(const std::string &call, const std::string &subject) {
  static constexpr auto methods = std::to_array<llvm::StringRef>(
      {"abs",   "argmax", "argmin",  "broadcast_to", "cos",
       "exp",   "flip",   "gather",  "histogram",    "log",
       "max",   "min",    "permute", "reshape",      "sin",
       "split", "sqrt",   "store",   "sum",          "trans"});
  auto [function, arguments] = llvm::StringRef(call).split('(');
  if (!function.consume_front("tl.") ||
      !(llvm::is_contained(methods, function) ||
        function.starts_with("atomic_")) ||
      !arguments.consume_front(subject))
    return call;
  if (function == "trans")
    return subject + ".T";
  arguments.consume_front(", ");
  return (subject + "." + function + "(" + arguments).str();
}

} // namespace tilefuzz::harness::triton
