#ifndef cudafilters_entries_Entries_h
#define cudafilters_entries_Entries_h

// Each of these ends with a list of its entries.
#include "wrapping/catalog/entries/Grey.h"
#include "wrapping/catalog/entries/Labels.h"
#include "wrapping/catalog/entries/Masks.h"
#include "wrapping/catalog/entries/Neighborhoods.h"
#include "wrapping/catalog/entries/Rank.h"
#include "wrapping/catalog/entries/Untyped.h"

#endif
