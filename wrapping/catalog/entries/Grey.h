#ifndef cudafilters_entries_Grey_h
#define cudafilters_entries_Grey_h

#include "wrapping/catalog/entries/Derivatives.h"
#include "wrapping/catalog/entries/Diffusion.h"
#include "wrapping/catalog/entries/Resample.h"

namespace cudafilters::catalog::entry
{
using Grey = decltype(std::tuple_cat(std::declval<std::tuple<Resample,
                                                             Bilateral,
                                                             GradientAnisotropicDiffusion,
                                                             CurvatureAnisotropicDiffusion,
                                                             CurvatureFlow,
                                                             UnsharpMask,
                                                             GradientMagnitude,
                                                             GradientMagnitudeRecursiveGaussian,
                                                             LaplacianRecursiveGaussian,
                                                             Vesselness>>(),
                                     std::declval<FromRemoteModules>()));
} // namespace cudafilters::catalog::entry

#endif
