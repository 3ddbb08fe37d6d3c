# The Python package: as this build assembled it, and as pip builds and installs it.

if(TARGET volery_python)
  volery_add_pytest(python --ignore=test_install.py --ignore=test_device.py)
  set_property(TEST python APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)

  if(VOLERY_OPENCL AND VOLERY_OPENCL_HEADERS)
    volery_add_pytest(python_device test_device.py)
    set_property(TEST python_device APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
    set_property(TEST python_device APPEND PROPERTY LABELS slow)
  endif()

  volery_add_pytest(python_install test_install.py::test_wheel_from_a_git_url_installs_and_flies)
  volery_add_pytest(python_readme test_install.py::test_the_packages_readme_has_no_broken_link)
  volery_add_pytest(python_install_full test_install.py::test_whole_build_installs_and_flies)
  set_property(TEST python_install_full APPEND PROPERTY LABELS slow)
  set_property(TEST python_install_full PROPERTY TIMEOUT 1800)
endif()
