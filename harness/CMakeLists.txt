# Puts the Python of a folder under resourceDirectory(), in a build and in the
# tarball.
function(tilefuzz_adapter folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS
       RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${folder}/*.py)
  foreach(source ${sources})
    configure_file(${folder}/${source}
                   ${PROJECT_BINARY_DIR}/share/tilefuzz/adapters/${source} COPYONLY)
  endforeach()
endfunction()

add_subdirectory(workers)
add_subdirectory(reduce)
add_subdirectory(run)
add_subdirectory(devices)
add_subdirectory(emit)
add_subdirectory(targets)
add_subdirectory(ttir)
add_subdirectory(triage)
add_subdirectory(store)
add_subdirectory(campaign)
add_subdirectory(libfuzzer)
add_subdirectory(capture)
add_subdirectory(cli)
