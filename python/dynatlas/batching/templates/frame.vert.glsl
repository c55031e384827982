$header

in vec3 a_position;
in vec2 a_texCoord;
in vec4 a_color;
uniform mat4 transform;

$vertex
void main() {
  gl_Position = transform * vec4(place(), 1.0);
}
