vec4 propertyTexel(vec4 color, float index) {
  vec3 bytes = floor(color.rgb * 255.0 + 0.5);
  float id = bytes.r + bytes.g * 256.0 + bytes.b * 65536.0;
  float row = floor(id * (1.0 / $columns.0));
  return propertyAt(vec2((id - row * $columns.0) * $texels.0 + index, row));
}
