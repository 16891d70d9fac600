<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>http://{{ crate::HOST }}/{{ user.handle }}</id>
  <title>To-do list of {{ user.name }}</title>
  <updated>{{ Moment::TODAY.format("%FT%TZ") }}</updated>
  {%- for todo in todos %}
  <entry>
    <id>http://{{ crate::HOST }}/dashboard/todos#{{ todo.id }}</id>
    <title>{{ todo.title }}</title>
    <link href="{{ todo.url() }}"/>
    <author><name>{{ todo.actor }}</name></author>
    <updated>{{ todo.created_at.format("%FT%TZ") }}</updated>
    <summary>{{ todo.summary() }}</summary>
  </entry>
  {%- endfor %}
</feed>
