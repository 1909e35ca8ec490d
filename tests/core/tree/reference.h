#ifndef DOCDYN_TESTS_CORE_TREE_REFERENCE_H_
#define DOCDYN_TESTS_CORE_TREE_REFERENCE_H_

// Sample inputs, and slow, plain answers that share no code with the fit.

#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "core/distance/matrix.h"
#include "core/tree/fit.h"
#include "core/tree/tree.h"

namespace docdyn {

using Table = std::vector<std::vector<double>>;

// "d0", "d1" and so on.
std::vector<std::string> NumberedLabels(size_t count);

// Whole lengths from 1 to 20, and forks of two to `most_children` children.
Tree RandomTree(int leaves, std::mt19937& random, int most_children = 2);

// A path that sheds a leaf at each step. Every branch has length one.
Tree Caterpillar(int leaves);

// The length of the path between each two documents.
Table PathLengths(const Tree& tree);

// A random tree's distances, each lengthened by up to `noise` times itself and
// rounded.
Table NoisyDistances(int leaves, double noise, std::mt19937& random);

AnyMatrix ToFloats(const Table& table);
DistanceMatrix ToIntegers(const Table& table, bool wide = false);

// Over ordered pairs that are not at distance zero.
double SumOfSquares(const Tree& tree, const Table& distances, double power);

// `shape` with its non-negative least-squares lengths, by Lawson and Hanson's
// method on the full matrix of pairs by branches.
Tree WithBestLengths(Tree shape, const Table& distances, double power);

// Every unrooted binary topology of three or more leaves.
std::vector<Tree> AllTopologies(int leaves);

// Whether nodes are in depth-first order, no length is negative, and each of
// `documents` is a leaf once.
bool IsWellFormed(const Tree& tree, size_t documents);

// `text` with a few bytes changed, inserted from `alphabet`, or removed.
std::string Mutated(std::string text, const std::string& alphabet,
                    std::mt19937& random);

}  // namespace docdyn

#endif  // DOCDYN_TESTS_CORE_TREE_REFERENCE_H_
