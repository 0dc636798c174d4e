#pragma once

// Reads what Python's `json` module has parsed into the structs of core/contract. Everything here needs the GIL.

#include "core/base/json_reader.h"
#include "core/contract/value_types.h"

#include <cmath>
#include <pybind11/pybind11.h>

namespace paceline {

namespace py = pybind11;

/// A Python value as the `Node` that readJson() asks for. It borrows the value, which must outlive it.
class PythonJsonNode {
public:
    explicit PythonJsonNode(py::handle value) : value_(value) {}

    [[nodiscard]] bool isList() const { return py::isinstance<py::list>(value_) || py::isinstance<py::tuple>(value_); }
    [[nodiscard]] bool isObject() const { return py::isinstance<py::dict>(value_); }

    bool read(bool& target) const {
        if (!py::isinstance<py::bool_>(value_)) {
            return false;
        }
        target = value_.cast<bool>();
        return true;
    }

    bool read(double& target) const {
        if (!isInteger() && !py::isinstance<py::float_>(value_)) {
            return false;
        }
        target = value_.cast<double>();
        return true;
    }

    /// JSON has only one kind of number, so a float with a whole value, such as 4e9, is an integer too.
    bool read(int64_t& target) const {
        constexpr double int64Limit = 0x1p63;
        double number = 0;
        if (!read(number) || number != std::trunc(number) || std::abs(number) >= int64Limit) {
            return false;
        }
        target = isInteger() ? value_.cast<int64_t>() : static_cast<int64_t>(number);
        return true;
    }

    /// A lone surrogate, as in a file name that isn't UTF-8, is escaped. A plain cast would throw.
    bool read(std::string& target) const {
        if (!py::isinstance<py::str>(value_)) {
            return false;
        }
        target = value_.attr("encode")("utf-8", "backslashreplace").cast<std::string>();
        return true;
    }

    /// The engine keeps no raw JSON, so there is nothing to read.
    static bool read(JsonObject& /*target*/) { return true; }

    /// The node holds None if the object has no such key.
    [[nodiscard]] PythonJsonNode member(std::string_view key) const {
        PyObject* found = PyDict_GetItem(value_.ptr(), py::str(key.data(), key.size()).ptr());
        return PythonJsonNode(found != nullptr ? found : Py_None);
    }

    template <typename Visit>
    void forEachItem(const Visit& visit) const {
        for (const py::handle item : value_) {
            visit(PythonJsonNode(item));
        }
    }

    template <typename Visit>
    void forEachMember(const Visit& visit) const {
        for (const auto& [key, member] : py::reinterpret_borrow<py::dict>(value_)) {
            visit(PythonJsonNode(key), PythonJsonNode(member));
        }
    }

private:
    /// Python's bool is a subclass of int, but JSON's is not a number.
    [[nodiscard]] bool isInteger() const {
        return py::isinstance<py::int_>(value_) && !py::isinstance<py::bool_>(value_);
    }

    py::handle value_;
};

/// Reads a dict into a struct that lists its fields. A member whose key is missing keeps its initial value.
template <HasFields T>
T fromPythonJson(py::handle value) {
    T result{};
    readJson(PythonJsonNode(value), result);
    return result;
}

} // namespace paceline
