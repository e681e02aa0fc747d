// Reads and writes the enums whose `namesOf` lists a name for each value.

#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/JSON.h>

namespace tilefuzz {

template <typename Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) {
  { namesOf(value)[0] } -> std::convertible_to<std::string_view>;
};

template <NamedEnum Enum>
std::string enumName(Enum value) {
  return std::string(namesOf(value)[static_cast<size_t>(value)]);
}

template <NamedEnum Enum>
std::optional<Enum> enumNamed(std::string_view name) {
  const auto &names = namesOf(Enum());
  const auto *found = llvm::find(names, name);
  if (found == names.end())
    return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

namespace program {

template <NamedEnum Enum>
llvm::json::Value toJSON(Enum value) {
  return enumName(value);
}

template <NamedEnum Enum>
bool fromJSON(const llvm::json::Value &value, Enum &into,
              llvm::json::Path path) {
  std::optional<Enum> named = enumNamed<Enum>(value.getAsString().value_or(""));
  if (!named)
    path.report("expected a name that this tilefuzz knows");
  into = named.value_or(into);
  return named.has_value();
}

} // namespace program
} // namespace tilefuzz
