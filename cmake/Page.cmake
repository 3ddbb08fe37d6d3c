# Puts the explorer's page beside the program: built here, or as a source archive carries it.

set(page ${PROJECT_BINARY_DIR}/volery.html)
if(VOLERY_PAGE)
  foreach(tool bash clang node npm)
    find_program(VOLERY_PAGE_${tool} ${tool})
    mark_as_advanced(VOLERY_PAGE_${tool})
    if(NOT VOLERY_PAGE_${tool})
      message(FATAL_ERROR "VOLERY_PAGE needs ${tool}; on Debian, `scripts/setup web` installs all that it needs")
    endif()
  endforeach()
  set(patterns include/* lib/render/* scenes/* src/* apps/web/core/* apps/web/src/* apps/web/thumbnails/*
    bindings/js/*)
  list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${patterns})
  add_custom_command(OUTPUT ${page}
    COMMAND ${VOLERY_PAGE_bash} ${PROJECT_SOURCE_DIR}/scripts/make-page ${PROJECT_BINARY_DIR}
    DEPENDS ${page_sources} apps/web/CMakeLists.txt apps/web/build.mjs apps/web/index.html package-lock.json
    VERBATIM)
  add_custom_target(volery_page ALL DEPENDS ${page})
elseif(EXISTS ${PROJECT_SOURCE_DIR}/apps/web/volery.html)
  configure_file(${PROJECT_SOURCE_DIR}/apps/web/volery.html ${page} COPYONLY)
endif()
