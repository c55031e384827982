vec4 propertyTexel(vec4 color, float index) {
  return propertyAt(vec2(floor(color.r * 255.0 + 0.5), index));
}
