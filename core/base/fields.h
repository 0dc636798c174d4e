#pragma once

// How a struct says which JSON it is stored as. It lists each member once, with its key:
//
//     struct Score {
//         int64_t step = 0;
//         std::optional<double> value;
//
//         static void fields(auto& self, auto& field) {
//             field("step", self.step);
//             field("value", self.value, Stored::OmitIfEmpty);
//         }
//     };
//
// That list drives the reader in json_reader.h, the writers in json_text.h and core/support/json_codec.h, and the
// TypedDicts that are generated for Python.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace paceline {

/// How a member is written. A value is empty if it is false, an optional without a value, or a text, list or object
/// with nothing in it.
enum class Stored : uint8_t {
    Always,
    OmitIfEmpty,
    NullIfEmpty,
    AsNumber, ///< An enum is written as its number, not as its spelling.
};

/// A setting that is either a value or the word `auto`.
template <typename T>
struct OrAuto : std::optional<T> {
    using std::optional<T>::optional;
    using std::optional<T>::operator=;
};

/// An enum is stored as a word if a function `spellings` beside it lists the words of its enumerators, in order.
template <typename Enum>
concept SpelledEnum = requires(Enum value) { spellings(value); };

template <SpelledEnum Enum>
constexpr const char* spellingOf(Enum value) {
    return spellings(value).at(static_cast<size_t>(value));
}

/// Empty if no enumerator is spelt that way.
template <SpelledEnum Enum>
constexpr std::optional<Enum> parseSpelling(std::string_view word) {
    const auto words = spellings(Enum{});
    for (size_t index = 0; index < words.size(); ++index) {
        if (word == words[index]) {
            return static_cast<Enum>(index);
        }
    }
    return std::nullopt;
}

/// A struct that lists its members with their keys.
template <typename T>
concept HasFields = requires(T& value, int& anyVisitor) { T::fields(value, anyVisitor); };

/// An event or a request. Its JSON has the key `type`, which tells it from the others.
template <typename T>
concept Tagged = std::is_same_v<decltype(T::type), const std::string_view>;

/// Whether `T` is some instance of a class template, as in `isA<std::vector, T>`.
template <template <typename...> typename Template, typename T>
constexpr bool isA = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool isA<Template, Template<Arguments...>> = true;

template <typename T>
constexpr bool isOptional = isA<std::optional, T> || isA<OrAuto, T>;

} // namespace paceline
