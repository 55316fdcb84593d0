// An archive of DOM trees: keeps every document it loads, then searches, edits and prints items.
// TinyXML, unlike TinyXML-2, has no pools: every node, attribute and long string is a `new`.
#include <tinyxml.h>

#include <vector>

#include "suite.h"

namespace {

// Like a server, the driver exits without freeing its documents.
std::vector<TiXmlDocument *> documents;
std::vector<TiXmlElement *> items;

void load_document(const suite_job *job) {
  auto *document = documents.emplace_back(new TiXmlDocument);
  document->Parse(job->data, nullptr, TIXML_ENCODING_UTF8);
  if (document->Error())
    suite_fail(job->file, document->ErrorDesc());
  for (auto *item = document->RootElement()->FirstChildElement(); item;
       item = item->NextSiblingElement())
    items.push_back(item);
}

uint64_t count_elements(const TiXmlNode *parent, const char *name) {
  uint64_t count = 0;
  for (auto *child = parent->FirstChildElement(); child; child = child->NextSiblingElement())
    count += (child->ValueStr() == name) + count_elements(child, name);
  return count;
}

// Each request is a letter (Get, Update or Print) and the number of an item.
void serve_requests(char *requests) {
  for (char *next = requests; *next; next++) {
    const char letter = *next;
    TiXmlElement *item = items[strtoul(next + 1, &next, 10) % items.size()];
    if (*next != '\n')
      suite_fail("invalid request", "expected a letter, a number and a newline");
    if (letter == 'G') {
      suite_add_string(item->Attribute("id"));
      if (const TiXmlElement *title = item->FirstChildElement("title"))
        suite_add_string(title->GetText());
    } else if (letter == 'U') {
      item->SetAttribute("state", "read");
    } else {
      TiXmlPrinter printer;
      item->Accept(&printer);
      suite_add_bytes(printer.CStr(), printer.Size());
    }
  }
}

}  // namespace

static void run_job(const suite_job *job) {
  if (suite_has_operation(job, "load")) {
    load_document(job);
  } else if (suite_has_operation(job, "search")) {
    for (const TiXmlDocument *document : documents)
      suite_add(count_elements(document, job->data));
  } else if (suite_has_operation(job, "serve")) {
    serve_requests(job->data);
  } else {
    suite_fail("unknown operation", job->operation);
  }
}

int main(int argc, char **argv) { return suite_main(argc, argv); }
