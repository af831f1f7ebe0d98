using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Xml;

namespace WorldNpc
{
    /// <summary>
    /// A JSON value. A member that is not there reads as <see cref="Null"/>, and a value of another kind as empty, zero
    /// or false. An object is written as <c>new Json { ["mapId"] = "port", ["x"] = 840 }</c>.
    /// </summary>
    public sealed class Json
    {
        public static readonly Json Null = new Json(null);

        private const int MaxDepth = 128;

        // Null, bool, double, string, a list or a dictionary.
        private readonly object? value;

        /// <summary>An empty object.</summary>
        public Json() : this(new Dictionary<string, Json>()) { }

        private Json(object? value) => this.value = value;

        public bool IsNull => value == null;
        public bool IsTrue => value is true;
        public string Text => value as string ?? "";
        public double Number => value is double number ? number : 0;
        public long Whole => (long)Number;
        public IReadOnlyList<Json> Items => value as IReadOnlyList<Json> ?? Array.Empty<Json>();
        public IEnumerable<string> Keys => (value as Dictionary<string, Json>)?.Keys ?? Enumerable.Empty<string>();

        public Json this[string key]
        {
            get => value is Dictionary<string, Json> members && members.TryGetValue(key, out var found) ? found : Null;
            set => (this.value as IDictionary ?? throw new InvalidOperationException("this is no object"))[key] =
                value ?? Null;
        }

        public static implicit operator Json(string? text) => new Json(text);
        public static implicit operator Json(double number) => new Json(number);
        public static implicit operator Json(bool truth) => new Json(truth);
        public static implicit operator Json(Json[] items) => new Json(items);

        /// <exception cref="FormatException">The text is not JSON.</exception>
        public static Json Parse(string text)
        {
            // netstandard2.1's only reader refuses two characters that JSON allows, and takes one key for its own.
            text = text.Replace('\uFFFE', '\uFFFD').Replace('\uFFFF', '\uFFFD').Replace("\"__type", "\"\\u005f_type");
            byte[] bytes = Encoding.UTF8.GetBytes(text);
            var quotas = new XmlDictionaryReaderQuotas();
            XmlDictionaryReaderQuotas.Max.CopyTo(quotas);
            quotas.MaxDepth = MaxDepth;
            try
            {
                using var reader = JsonReaderWriterFactory.CreateJsonReader(bytes, quotas);
                reader.MoveToContent();
                return Read(reader);
            }
            catch (XmlException cause)
            {
                throw new FormatException("this is not JSON: " + cause.Message, cause);
            }
        }

        /// <summary>A copy of an object, with the members of another on top.</summary>
        public Json With(Json? others)
        {
            var both = new Json();
            foreach (Json source in new[] { this, others ?? Null })
            {
                foreach (string key in source.Keys) both[key] = source[key];
            }
            return both;
        }

        public override string ToString()
        {
            using var bytes = new MemoryStream();
            using (var writer = JsonReaderWriterFactory.CreateJsonWriter(bytes)) Write(writer, "root");
            return Encoding.UTF8.GetString(bytes.ToArray());
        }

        private static Json Read(XmlDictionaryReader reader)
        {
            string type = reader.GetAttribute("type");
            if (type == "object" || type == "array") return type == "object" ? ReadObject(reader) : ReadArray(reader);
            string text = reader.ReadElementContentAsString();
            return type switch
            {
                "number" => double.Parse(text, CultureInfo.InvariantCulture),
                "boolean" => text.Trim() == "true",
                "null" => Null,
                _ => text,
            };
        }

        private static Json ReadObject(XmlDictionaryReader reader)
        {
            var members = new Json();
            for (reader.Read(); reader.IsStartElement();)
            {
                // A key that is no XML name comes as an attribute.
                members[reader.GetAttribute("item") ?? reader.LocalName] = Read(reader);
            }
            reader.ReadEndElement();
            return members;
        }

        private static Json ReadArray(XmlDictionaryReader reader)
        {
            var items = new List<Json>();
            for (reader.Read(); reader.IsStartElement();) items.Add(Read(reader));
            reader.ReadEndElement();
            return new Json(items);
        }

        private void Write(XmlDictionaryWriter writer, string name, string? key = null)
        {
            writer.WriteStartElement(key == null ? null : "a", name, key == null ? "" : "item");
            if (key != null) writer.WriteAttributeString("item", key);
            var (type, text) = value switch
            {
                null => ("null", null),
                bool truth => ("boolean", truth ? "true" : "false"),
                double number => ("number", number.ToString("R", CultureInfo.InvariantCulture)),
                string words => ("string", words),
                IDictionary => ("object", null),
                _ => ("array", (string?)null),
            };
            writer.WriteAttributeString("type", type);
            if (text != null) writer.WriteString(text);
            foreach (Json item in Items) item.Write(writer, "item");
            foreach (string member in Keys) this[member].Write(writer, "item", member);
            writer.WriteEndElement();
        }
    }
}
