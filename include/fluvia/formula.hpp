#pragma once

#include <array>
#include <charconv>
#include <initializer_list>
#include <string>
#include <utility>

namespace fluvia {

/// A number that records what is done to it. A function that is generic in its number type, called with
/// these, returns itself in the formula language, which Fluvia compiles for any device and differentiates.
/// It cannot branch on a value: use `where`.
class Formula {
 public:
  /// A name, such as "water_saturation", or any formula.
  explicit Formula(std::string text) : text_(std::move(text)) {}
  Formula(double value) {
    std::array<char, 32> digits{};
    text_.assign(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  }

  const std::string& text() const { return text_; }

  /// Any function of the formula language.
  static Formula call(const std::string& function, std::initializer_list<Formula> arguments) {
    std::string list;
    for (const Formula& argument : arguments) list += (list.empty() ? "" : ", ") + argument.text_;
    return Formula(function + "(" + list + ")");
  }

  friend Formula operator-(const Formula& a) { return call("-", {a}); }
  friend Formula operator+(const Formula& a, const Formula& b) { return infix(a, "+", b); }
  friend Formula operator-(const Formula& a, const Formula& b) { return infix(a, "-", b); }
  friend Formula operator*(const Formula& a, const Formula& b) { return infix(a, "*", b); }
  friend Formula operator/(const Formula& a, const Formula& b) { return infix(a, "/", b); }
  friend Formula operator<(const Formula& a, const Formula& b) { return infix(a, "<", b); }
  friend Formula operator>(const Formula& a, const Formula& b) { return infix(a, ">", b); }
  friend Formula operator<=(const Formula& a, const Formula& b) { return infix(a, "<=", b); }
  friend Formula operator>=(const Formula& a, const Formula& b) { return infix(a, ">=", b); }

  friend Formula abs(const Formula& a) { return call("abs", {a}); }
  friend Formula sqrt(const Formula& a) { return call("sqrt", {a}); }
  friend Formula exp(const Formula& a) { return call("exp", {a}); }
  friend Formula log(const Formula& a) { return call("log", {a}); }
  friend Formula tanh(const Formula& a) { return call("tanh", {a}); }
  friend Formula pow(const Formula& a, const Formula& b) { return call("pow", {a, b}); }
  friend Formula min(const Formula& a, const Formula& b) { return call("min", {a, b}); }
  friend Formula max(const Formula& a, const Formula& b) { return call("max", {a, b}); }
  friend Formula clamp(const Formula& a, const Formula& low, const Formula& high) {
    return call("clamp", {a, low, high});
  }
  friend Formula where(const Formula& condition, const Formula& a, const Formula& b) {
    return call("where", {condition, a, b});
  }

 private:
  static Formula infix(const Formula& a, const char* sign, const Formula& b) {
    return Formula("(" + a.text_ + ") " + sign + " (" + b.text_ + ")");
  }

  std::string text_;
};

}  // namespace fluvia
