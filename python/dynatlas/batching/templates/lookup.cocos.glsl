uniform highp sampler2D propertyTexture;
uniform PropertyInfo {
  vec2 propertySize;
};

// WebGL 1 has no texelFetch, so this aims at the texel's centre.
vec4 propertyAt(vec2 texel) {
  return texture(propertyTexture, (texel + 0.5) / propertySize);
}
