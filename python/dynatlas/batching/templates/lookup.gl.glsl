uniform highp sampler2D propertyTexture;

vec4 propertyAt(vec2 texel) {
  return texelFetch(propertyTexture, ivec2(texel), 0);
}
