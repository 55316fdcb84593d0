// SPDX-License-Identifier: MIT
// Access to words that threads and signal handlers share. No value is ever torn.
#pragma once

#include <atomic>
#include <type_traits>

namespace callheat {

template <class T>
T load(const T &word) {
  return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
}

template <class T, class V>
void store(T &word, V value) {
  __atomic_store_n(&word, static_cast<T>(value), __ATOMIC_RELEASE);
}

// Not atomic: a concurrent update may be lost.
template <class T, class V>
void bump(T &word, V amount) {
  store(word, load(word) + amount);
}

// Returns the previous value.
template <class T>
T add_atomically(T &word, std::type_identity_t<T> amount) {
  return std::atomic_ref(word).fetch_add(amount);
}

template <class T>
T exchange_atomically(T &word, std::type_identity_t<T> value) {
  return std::atomic_ref(word).exchange(value);
}

// Stores `value` if `word` holds `expected`, and returns whether it did.
template <class T>
bool replace_if_equal(T &word, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return std::atomic_ref(word).compare_exchange_strong(expected, value);
}

// Prepends `node` to the list at `head`, whose nodes are linked by their member `next`.
template <class Node>
void push_atomically(Node *&head, Node *node, Node *Node::*next) {
  do
    node->*next = load(head);
  while (!replace_if_equal(head, node->*next, node));
}

}  // namespace callheat
