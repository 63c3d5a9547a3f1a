find_package(BZip2 REQUIRED)
find_package(Threads REQUIRED)
find_package(zlib-ng CONFIG REQUIRED)
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
find_package(ITK CONFIG REQUIRED COMPONENTS ITKGDCM ITKJPEG ITKMetaIO ITKNIFTI ITKNrrdIO ITKPNG ITKTIFF
  ITKIOBMP ITKIOGDCM ITKIONIFTI ITKIOVTK ITKIOXML)

# What knows no image library, and so loads quickly into a script.
add_library(CudaFiltersBytes SHARED
  Names.cxx
  TemporaryFolder.cxx
  UncompressedCopy.cxx
  bytes/Damage.cxx
  bytes/Deflate.cxx
  bytes/InputFile.cxx
  bytes/OutputFile.cxx
  bytes/Parallel.cxx
  bytes/Samples.cxx
  formats/TextHeader.cxx)
target_include_directories(CudaFiltersBytes SYSTEM PRIVATE ${ISAL_INCLUDE_DIR})
target_link_libraries(CudaFiltersBytes PUBLIC CudaFiltersCatalog
  PRIVATE ${ISAL_LIBRARY} BZip2::BZip2 Threads::Threads zlib-ng::zlib)

add_library(CudaFiltersFiles SHARED
  Draft.cxx
  FileFormat.cxx
  ImageFile.cxx
  ImageReader.cxx
  ImageWriter.cxx
  Pictures.cxx
  bytes/StoredPixels.cxx
  formats/Bmp.cxx
  formats/Jpeg.cxx
  formats/MetaImage.cxx
  formats/Png.cxx
  formats/ThroughItk.cxx
  formats/Vtk.cxx
  formats/VtkHeader.cxx
  formats/dicom/Dicom.cxx
  formats/dicom/DicomClasses.cxx
  formats/dicom/DicomFolder.cxx
  formats/dicom/DicomInstance.cxx
  formats/dicom/DicomMosaic.cxx
  formats/dicom/DicomPixels.cxx
  formats/dicom/DicomSlices.cxx
  formats/dicom/DicomTimes.cxx
  formats/dicom/DicomStack.cxx
  formats/dicom/DicomTags.cxx
  formats/nifti/Nifti.cxx
  formats/nifti/NiftiFiles.cxx
  formats/nifti/NiftiText.cxx
  formats/nrrd/Nrrd.cxx
  formats/nrrd/NrrdHeader.cxx
  formats/nrrd/Segments.cxx
  formats/tiff/Ome.cxx
  formats/tiff/Tiff.cxx
  formats/tiff/TiffDirectory.cxx
  formats/tiff/TiffPage.cxx
  formats/tiff/TiffStack.cxx
  formats/tiff/TiffWriter.cxx)
target_include_directories(CudaFiltersFiles SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(CudaFiltersFiles PUBLIC CudaFiltersBytes PRIVATE ${ITK_LIBRARIES})

foreach(target CudaFiltersBytes CudaFiltersFiles)
  cudafilters_build_quickly(${target} EXCEPT "Samples|Pixels")
  cudafilters_build_by_folder(${target})
  install(TARGETS ${target})
endforeach()
