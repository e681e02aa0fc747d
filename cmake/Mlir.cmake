# TableGen, and static linking against MLIR and LLVM.

# tilefuzz_tablegen(LIST INPUT OUTPUT FLAGS...) generates OUTPUT in the current
# build folder, and appends its path to LIST.
function(tilefuzz_tablegen list input output)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${output})
  cmake_path(GET output PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen ${ARGN} ${includes}
            -I${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${input}
            --write-if-changed -o ${output} -d ${output}.d
    DEPENDS ${input}
    DEPFILE ${output}.d
    VERBATIM)
  set(${list} ${${list}} ${output} PARENT_SCOPE)
endfunction()

# tilefuzz_static_archives(NAME TARGETS...) makes an interface library of the
# archives of these MLIR and LLVM targets and of those they depend on. Linking
# the targets themselves would bring in the shared libLLVM, and system libraries
# that nothing here calls. The order is free, since lld does not mind it.
function(tilefuzz_static_archives name)
  add_library(${name} INTERFACE)
  set(pending ${ARGN})
  set(seen)
  while(pending)
    list(POP_FRONT pending library)
    set(archive ${LLVM_LIBRARY_DIR}/lib${library}.a)
    if(library IN_LIST seen OR NOT TARGET "${library}" OR NOT EXISTS ${archive})
      continue()
    endif()
    list(APPEND seen ${library})
    target_link_libraries(${name} INTERFACE ${archive})
    get_target_property(needs ${library} INTERFACE_LINK_LIBRARIES)
    if(needs)
      list(APPEND pending ${needs})
    endif()
  endwhile()
endfunction()
