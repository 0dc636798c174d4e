#pragma once

// Writes the Python side of core/contract: a TypedDict for each struct that Python reads or writes.

#include "core/contract/agent_messages.h"
#include "core/contract/host_events.h"
#include "core/contract/rank_events.h"

#include <cxxabi.h>
#include <memory>
#include <set>

namespace paceline {

/// Collects the declarations of some types, each after those that it uses.
class PythonTypes {
public:
    /// The annotation of `T`. It declares `T` and all that `T` holds, unless that has been done.
    template <typename T>
    std::string annotation() {
        if constexpr (std::is_same_v<T, bool>) {
            return "bool";
        } else if constexpr (std::is_integral_v<T> || (std::is_enum_v<T> && !SpelledEnum<T>)) {
            return "int";
        } else if constexpr (std::is_floating_point_v<T>) {
            return "float";
        } else if constexpr (std::is_same_v<T, QString> || std::is_same_v<T, std::string>) {
            return "str";
        } else if constexpr (std::is_same_v<T, QJsonArray>) {
            return "list[Any]";
        } else if constexpr (std::is_same_v<T, QJsonObject>) {
            return "dict[str, Any]";
        } else if constexpr (SpelledEnum<T>) {
            return declareEnum<T>();
        } else if constexpr (isA<std::variant, T>) {
            return "Any";
        } else if constexpr (isA<OrAuto, T>) {
            return annotation<typename T::value_type>() + R"( | Literal["auto"])";
        } else if constexpr (isA<std::optional, T>) {
            return annotation<typename T::value_type>() + " | None";
        } else if constexpr (isA<std::map, T>) {
            return "dict[str, " + annotation<typename T::mapped_type>() + "]";
        } else if constexpr (HasFields<T>) {
            return declareStruct<T>();
        } else {
            return "list[" + annotation<typename T::value_type>() + "]";
        }
    }

    template <typename... Types>
    void declare() {
        (annotation<Types>(), ...);
    }

    template <typename... Requests>
    void declareRequests(std::type_identity<std::variant<Requests...>> /*tag*/) {
        (declare<Requests, typename Requests::Reply>(), ...);
    }

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    /// The lines of one struct's keys.
    struct KeyLines {
        PythonTypes& types;
        std::string required = {};
        std::string optional = {};

        template <typename T>
        void operator()(std::string_view key, const T& /*member*/, Stored stored = Stored::Always) {
            std::string annotation = stored == Stored::AsNumber ? "int" : types.annotation<T>();
            if (stored == Stored::NullIfEmpty) {
                annotation += " | None";
            } else if (stored == Stored::OmitIfEmpty && isA<std::optional, T>) {
                annotation.erase(annotation.rfind(" | None"));
            }
            std::string& lines = stored == Stored::OmitIfEmpty ? optional : required;
            lines += "    " + std::string(key) + ": " + annotation + "\n";
        }
        void whole(const QJsonObject& /*json*/) {}
    };

    template <typename T>
    static std::string nameOf() {
        const std::unique_ptr<char, void (*)(void*)> demangled(
            abi::__cxa_demangle(typeid(T).name(), nullptr, nullptr, nullptr), std::free);
        const std::string qualified = demangled.get();
        return qualified.substr(qualified.rfind(':') + 1);
    }

    template <typename Enum>
    std::string declareEnum() {
        std::string name = nameOf<Enum>();
        if (declared_.insert(name).second) {
            std::string words;
            for (const char* word : spellings(Enum{})) {
                words += (words.empty() ? "\"" : ", \"") + std::string(word) + "\"";
            }
            text_ += "\n\n" + name + " = Literal[" + words + "]\n";
        }
        return name;
    }

    template <typename T>
    std::string declareStruct() {
        std::string name = nameOf<T>();
        if (!declared_.insert(name).second) {
            return name;
        }
        KeyLines keys{*this};
        if constexpr (Tagged<T>) {
            keys.required = "    type: Literal[\"" + std::string(T::type) + "\"]\n";
        }
        const T value{};
        T::fields(value, keys);
        if (keys.optional.empty()) {
            addClass(name + "(TypedDict)", keys.required.empty() ? "    pass\n" : keys.required);
        } else if (keys.required.empty()) {
            addClass(name + "(TypedDict, total=False)", keys.optional);
        } else {
            // Python 3.8 has no NotRequired.
            addClass("_" + name + "(TypedDict)", keys.required);
            addClass(name + "(_" + name + ", total=False)", keys.optional);
        }
        return name;
    }

    void addClass(const std::string& head, const std::string& body) { text_ += "\n\nclass " + head + ":\n" + body; }

    std::set<std::string> declared_;
    std::string text_;
};

/// The text of core/python/paceline/common/contract.py.
inline std::string pythonContract() {
    PythonTypes types;
    types.declare<LaunchSpec, HostOrder, HotPatch, TorchInspection>();
    types.declare<RankStartedEvent, RankExitedEvent, LoadEvent>();
    types.declare<ListeningEvent, ReadyEvent, DisconnectedEvent, PeersTestedEvent, WarningEvent, ErrorEvent>();
    types.declare<TrialEvent, ScriptStepsEvent, ScriptLoaderEvent, ScriptSavedEvent, MediaEvent>();
    types.declare<FineTuneConfig, RecordsPreview>();
    types.declare<AgentHello, AgentEnvelope, TorchEnvironment>();
    types.declareRequests(std::type_identity<AgentRequest>());
    return R"("""The JSON that Python exchanges with the programs and the engine.

This file is generated from the structs of the same names in core/contract, which explain each key.
To write it anew, run `cmake --build build --target regenerate`.
"""

from __future__ import annotations

from typing import Any, Literal, TypedDict
)" + types.text().substr(1); // The linter wants only one blank line after the imports.
}

} // namespace paceline
