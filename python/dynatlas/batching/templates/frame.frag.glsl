$header

uniform sampler2D spriteTexture;
out vec4 fragmentColor;

vec4 sprite(vec2 uv) {
  return texture(spriteTexture, uv);
}

$fragment
void main() {
  fragmentColor = shade();
}
