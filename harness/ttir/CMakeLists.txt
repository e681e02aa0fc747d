tilefuzz_library(ttir
  SOURCES Cache.cpp Original.cpp
          Dump.cpp Emitter.cpp Idioms.cpp Import.cpp Inputs.cpp IrFile.cpp
          IrTool.cpp Paste.cpp PrettyMark.cpp Signs.cpp TranslateArithmetic.cpp
          TranslateCasts.cpp TranslateLibrary.cpp TranslateMemory.cpp
          TranslateRegions.cpp TranslateShapes.cpp Translator.cpp
          ir/Flatten.cpp ir/Module.cpp ir/ParseGeneric.cpp
          ir/PrintGeneric.cpp ir/Sweep.cpp
  LINK tilefuzz-triton)

set(tests test/DumpTest.cpp test/ImportTest.cpp test/PasteTest.cpp)
tilefuzz_test(ttir SOURCES ${tests} LINK tilefuzz-ttir)
set_property(SOURCE ${tests} APPEND PROPERTY
             COMPILE_DEFINITIONS TILEFUZZ_TEST_PYTHON="${TILEFUZZ_TEST_PYTHON}")
