// Writes and reads contracts as JSON, from one list of fields for each record.

#include "oracle/Contract.h"

#include "program/Op.h"

#include <llvm/ADT/STLExtras.h>

namespace json = llvm::json;

namespace tilefuzz::oracle {

using program::DType;

static void forEachField(Approximation &record, auto &&visit) {
  visit("ulps", record.ulps);
  visit("ulps_per_unit", record.ulpsPerUnit);
  visit("absolute", record.absolute);
  visit("flushes_subnormals", record.flushesSubnormals);
  visit("flushes_reciprocal", record.flushesReciprocal);
}

static void forEachField(BlockSum &record, auto &&visit) {
  visit("products", record.products);
  visit("aligned_bits", record.alignedBits);
  visit("kept_bits", record.keptBits);
}

static void forEachField(CastLiberty &record, auto &&visit) {
  visit("from", record.from);
  visit("to", record.to);
  visit("via", record.via);
  visit("via_truncates", record.viaTruncates);
  visit("ties_away", record.tiesAway);
  visit("overflows", record.overflows);
  visit("flushes_subnormals", record.flushesSubnormals);
  visit("mangles_subnormals", record.manglesSubnormals);
  visit("mangles_non_finite", record.manglesNonFinite);
}

static void forEachField(Contract &record, auto &&visit) {
  visit("fuses_multiply_add", record.fusesMultiplyAdd);
  visit("takes_fusion_advice", record.takesFusionAdvice);
  visit("regroups_sums", record.regroupsSums);
  visit("rounds_to_tf32", record.roundsToTf32);
  visit("saturates_dots", record.saturatesDots);
  visit("narrows_scaled_factors", record.narrowsScaledFactors);
  visit("propagates_nan", record.propagatesNaN);
  visit("functions", record.functions);
  visit("dots", record.dots);
  visit("casts", record.casts);
}

template <typename T>
static json::Value write(const T &value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else if constexpr (std::is_same_v<T, std::optional<DType>>) {
    return value ? json::Value(std::string(name(*value))) : nullptr;
  } else if constexpr (std::is_same_v<T, std::vector<CastLiberty>>) {
    return json::Array(llvm::map_range(value, write<CastLiberty>));
  } else {
    json::Object object;
    if constexpr (requires { typename T::mapped_type; }) {
      for (const auto &[key, entry] : value)
        object[key] = write(entry);
    } else {
      T record = value;
      forEachField(record, [&](llvm::StringRef key, const auto &field) {
        object[key] = write(field);
      });
    }
    return object;
  }
}

json::Value toJSON(const Contract &contract) { return write(contract); }

static bool require(bool holds, json::Path path, llvm::StringLiteral message) {
  if (!holds)
    path.report(message);
  return holds;
}

static bool read(const json::Value &value, bool &flag, json::Path path) {
  return json::fromJSON(value, flag, path);
}

static bool read(const json::Value &value, double &error, json::Path path) {
  return json::fromJSON(value, error, path) &&
         require(error >= 0 && error <= 0x1p24, path,
                 "expected a number from 0 to 2^24");
}

static bool read(const json::Value &value, int &count, json::Path path) {
  int64_t wide = value.getAsInteger().value_or(0);
  count = static_cast<int>(wide);
  return require(wide >= 1 && wide <= 128, path,
                 "expected a whole number from 1 to 128");
}

static bool read(const json::Value &value, std::optional<DType> &dtype,
                 json::Path path) {
  dtype = program::dtypeNamed(value.getAsString().value_or(""));
  return require(dtype || value.getAsNull(), path, "expected a dtype");
}

static bool isFunctionKey(llvm::StringRef key) {
  using enum program::OpKind;
  auto [op, dtype] = key.split('.');
  const auto *row = std::ranges::find(program::opTable, std::string_view(op),
                                      &program::OpInfo::keyword);
  return row != program::opTable.end() && (dtype == "f32" || dtype == "f64") &&
         (isLibrary(row->kind) ||
          llvm::is_contained(
              {Div, Sqrt, Rsqrt, Exp, Exp2, Log, Sin, Cos, Erf, Floor, Ceil},
              row->kind));
}

static bool isDotKey(llvm::StringRef key) {
  std::optional<DType> dtype = program::dtypeNamed(key);
  return key == "tf32" || (dtype && isFloat(*dtype));
}

template <typename Record>
static bool read(const json::Value &value, Record &record, json::Path path);

template <typename Record>
static bool read(const json::Value &value, std::map<std::string, Record> &table,
                 json::Path path) {
  const json::Object *object = value.getAsObject();
  table.clear();
  auto readEntry = [&](const auto &entry) {
    llvm::StringRef key = entry.first;
    bool isKnown =
        std::is_same_v<Record, BlockSum> ? isDotKey(key) : isFunctionKey(key);
    return require(isKnown, path.field(key), "unknown key") &&
           read(entry.second, table[key.str()], path.field(key));
  };
  return require(object, path, "expected an object") &&
         llvm::all_of(*object, readEntry);
}

static bool read(const json::Value &value, std::vector<CastLiberty> &casts,
                 json::Path path) {
  const json::Array *array = value.getAsArray();
  if (!require(array, path, "expected an array"))
    return false;
  casts.assign(array->size(), {});
  for (auto [index, liberty] : llvm::enumerate(casts))
    if (!read((*array)[index], liberty, path.index(index)) ||
        !require(isFloat(liberty.to.value_or(DType::F32)) &&
                     isFloat(liberty.via.value_or(DType::F32)),
                 path.index(index), "'to' and 'via' must be floats"))
      return false;
  return true;
}

/// A misspelt field is refused, since it would silently change the contract.
template <typename Record>
static bool read(const json::Value &value, Record &record, json::Path path) {
  const json::Object *object = value.getAsObject();
  auto readField = [&](const auto &entry) {
    llvm::StringRef key = entry.first;
    bool isKnown = false, isValid = false;
    forEachField(record, [&](llvm::StringRef name, auto &field) {
      if (name != key)
        return;
      isKnown = true;
      isValid = read(entry.second, field, path.field(key));
    });
    return require(isKnown, path.field(key), "unknown field") && isValid;
  };
  return require(object, path, "expected an object") &&
         llvm::all_of(*object, readField);
}

bool fromJSON(const json::Value &value, Contract &contract, json::Path path) {
  contract = Contract::unstated();
  return read(value, contract, path);
}

} // namespace tilefuzz::oracle
