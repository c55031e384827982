in vec2 v_uv;
in vec4 v_color;

vec4 shade() {
  vec4 color = sprite(v_uv);
$code
  return vec4(color.rgb, color.a * v_color.a);
}
