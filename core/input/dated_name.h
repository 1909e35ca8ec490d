#ifndef DOCDYN_CORE_INPUT_DATED_NAME_H_
#define DOCDYN_CORE_INPUT_DATED_NAME_H_

#include <string>

#include "absl/strings/string_view.h"
#include "core/base/file.h"
#include "core/input/input_options.h"

namespace docdyn {

// The date in a file's or document's name, such as "minutes_2008-09-16" or
// "APW19990101.0001", written for ParseTimestamp; or empty. A number that could
// as well be a serial number, such as a bare year, does not count.
std::string FindDateInName(absl::string_view name);

// The same for a file, whose whole name may also be a day or month in words.
// Given a time format, it is the longest start of the name that fits it; or a
// longer date, so that reading it fails and it is not cut short.
std::string TimeInFileName(const Path& path, const InputOptions& options);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_DATED_NAME_H_
