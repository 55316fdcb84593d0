// SPDX-License-Identifier: MIT
// A set that only grows, and that threads and signal handlers share without a lock. Each node has
// four children, chosen by the next two bits of the hash. So there is no capacity and no rehashing,
// and the first node, often the only one, is found without the hash.
#pragma once

#include "runtime/relaxed.h"

#include <cstdint>

namespace callheat {

// A Node has a member `Node *children[4]`. All zero is an empty set.
template <class Node>
class hash_trie {
public:
  template <class Predicate>
  Node *find_node(std::uint64_t hash, Predicate matches) const {
    Node *node = load(root_);
    for (; node && !matches(*node); hash <<= 2)
      node = load(node->children[hash >> 62]);
    return node;
  }

  // Returns the matching node. If there is none, inserts and returns the result of `create_node`,
  // which may be null. A created node is dropped if another thread inserts a matching one first.
  template <class Predicate, class Factory>
  Node *insert_node(std::uint64_t hash, Predicate matches, Factory create_node) {
    Node *created = nullptr;
    for (Node **link = &root_;;) {
      Node *node = load(*link);
      if (!node) {
        created = created ? created : create_node();
        if (!created || replace_if_equal(*link, nullptr, created))
          return created;
      } else if (matches(*node)) {
        return node;
      } else {
        link = &node->children[hash >> 62];
        hash <<= 2;
      }
    }
  }

private:
  Node *root_;
};

}  // namespace callheat
