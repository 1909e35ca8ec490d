# Writes OUTPUT, which defines SourceDigest() from the files in SOURCES.

set(digest "")
foreach(source IN LISTS SOURCES)
  file(SHA256 ${source} one)
  string(SHA256 digest "${digest}${one}")
endforeach()
string(SUBSTRING ${digest} 0 12 digest)
file(WRITE ${OUTPUT} "namespace docdyn {
const char* SourceDigest() { return \"${digest}\"; }
}  // namespace docdyn
")
