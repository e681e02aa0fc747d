// Text files as editors and shells save them.

#include "program/TextFile.h"
#include "program/Error.h"
#include "program/Text.h"

#include <gmock/gmock.h>
#include <llvm/Support/FileSystem.h>

#include <fstream>

namespace tilefuzz {
namespace {

using namespace std::string_view_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

class TextFile : public testing::Test {
protected:
  llvm::SmallString<64> path;

  void SetUp() override {
    ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("text", "tile", path));
  }
  void TearDown() override { std::filesystem::remove(path.c_str()); }

  std::filesystem::path saved(std::string_view bytes) {
    std::ofstream(path.c_str(), std::ios::binary) << bytes;
    return path.c_str();
  }
};

TEST_F(TextFile, EveryEncodingAndLineEndGivesTheSameText) {
  for (std::string_view bytes :
       {"a\n\n\xC3\xA9\n"sv, "\xEF\xBB\xBF\x61\n\n\xC3\xA9\n"sv,
        "a\r\n\r\n\xC3\xA9\r\n"sv, "a\r\r\xC3\xA9\r"sv,
        "\xFF\xFE\x61\0\r\0\n\0\n\0\xE9\0\n\0"sv,
        "\xFE\xFF\0\x61\0\n\0\n\0\xE9\0\n"sv})
    EXPECT_EQ(readText(saved(bytes)), "a\n\n\xC3\xA9\n");
  EXPECT_EQ(readText(saved("")), "");
  EXPECT_EQ(readText(saved("\xFF\xFE")), "");
}

TEST_F(TextFile, WhatIsNoTextIsRefusedWithTheCause) {
  auto refusal = [](const char *cause) {
    return ThrowsMessage<InputError>(HasSubstr(cause));
  };
  EXPECT_THAT([&] { readText(saved("a\0b\0"sv)); }, refusal("a zero byte"));
  EXPECT_THAT([&] { readText(saved("\xFF\xFE\x61")); }, refusal("UTF-16"));
  EXPECT_THAT([&] { readText("/dev/zero"); }, refusal("a zero byte"));
  EXPECT_THAT([&] { readText("/"); }, refusal("Is a directory"));
  EXPECT_THAT([&] { readText("/no/such"); }, refusal("cannot read /no/such"));
}

TEST_F(TextFile, ACaseMayBeSavedAsUtf16) {
  constexpr std::string_view text =
      "tile 1\nbuffer out : i32[1]\nc = const 7 : i32\nstore out, c\n";
  std::string wide = "\xFF\xFE";
  for (char each : text)
    wide += {each, '\0'};
  EXPECT_EQ(print(program::parseFile(saved(wide))),
            print(program::parse(text)));
}

} // namespace
} // namespace tilefuzz
